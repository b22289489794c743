package e2e

import (
	"testing"

	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksfix/eksfix/test/lab"
	"github.com/eksfix/eksfix/test/lab/cloud"
)

func (u *user) nodegroupVersion(name string) (version string) {
	u.lab.AWS.ChangeNodegroup(name, func(n *cloud.Nodegroup) { version = n.Version })
	return version
}

// stickRollback leaves a nodegroup's stack in UPDATE_ROLLBACK_FAILED.
func (u *user) stickRollback(nodegroup string) {
	u.lab.AWS.ChangeStack(lab.EksctlStack(nodegroup), func(s *cloud.Stack) {
		s.Become("UPDATE_IN_PROGRESS")
		s.Event(s.Resources[0], "UPDATE_FAILED", "Internal failure")
		s.Become("UPDATE_ROLLBACK_IN_PROGRESS")
		s.Event(s.Resources[0], "UPDATE_FAILED", "Nodegroup is not in Active State")
		s.Become("UPDATE_ROLLBACK_FAILED")
	})
}

func TestNodegroupStack(t *testing.T) {
	u := onEKS(t)
	ctx, account := u.Context(), u.lab.AWS
	u.must(lab.NodegroupStack(ctx, u.lab))
	const id, upgrade = "nodegroup-stack/workers", "--remedy=upgrade-nodegroup"
	u.scan().exits(1).says("changed ReleaseVersion together with NodeRole", "pins ReleaseVersion 1.32.1", "eksctl 0.14.0-rc.0", "Fn::GetAtt as a string", "eksctl 0.83.0 or later").finds("error " + id)
	u.snapshotAgrees()
	u.fix().exits(4).results()
	u.fix(id, upgrade, "--to-version=1.32").exits(4).says("never taken down")
	u.fix(id, upgrade, "--to-version=1.35").exits(4).says("newer than the control plane")
	u.fix(id, upgrade, "--to-version=latest").exits(2).says("such as 1.34")
	u.awsWritesAre()

	// The update is never forced, so a held drain fails it.
	account.ChangeNodegroup("workers", func(n *cloud.Nodegroup) {
		n.UpdateFailure = &ekstypes.ErrorDetail{ErrorCode: ekstypes.ErrorCodePodEvictionFailure, ErrorMessage: new("Reached max retries while trying to evict pods")}
	})
	u.fix(id, upgrade).exits(1).says("PodEvictionFailure").results("upgrade-nodegroup unresolved")
	u.workload("web", 1, "")
	u.podsAre(1, 0)
	u.budget("web", "minAvailable: 1, selector: {matchLabels: {app: web}}")
	u.scan("pdb").exits(1).says("(nodegroup workers)", "failed with PodEvictionFailure").finds("error pdb/" + u.ns + "/web")
	u.kubectl("delete", "pdb", "web")
	account.ChangeNodegroup("workers", func(n *cloud.Nodegroup) { n.UpdateFailure = nil })
	account.Calls()
	u.fix(id, upgrade).exits(0).says("template will be stale").results("upgrade-nodegroup fixed")
	u.fix(id, upgrade).exits(0).results()
	if u.awsWritesAre("eks:UpdateNodegroupVersion"); u.nodegroupVersion("workers") != cloud.ClusterVersion {
		t.Fatalf("want version %s, got %s", cloud.ClusterVersion, u.nodegroupVersion("workers"))
	}
	u.scan().exits(0).lacks("cannot be combined").finds("warning " + id)

	u.stickRollback("workers")
	account.ChangeStack(lab.EksctlStack("workers"), func(s *cloud.Stack) { s.Unrecoverable = "ManagedNodeGroup" })
	u.fix(id, "--remedy=continue-rollback").exits(1).results("continue-rollback unresolved")
	u.fix(id, "--remedy=continue-rollback", "--skip-resource=ManagedNodeGroup").exits(0).results("continue-rollback fixed")
	others := func() outcome { return u.scan("nodegroup-stack", "--ignore", id) }

	// A stack that is behind the control plane, and in step with its group, is healthy.
	u.nodegroup(cloud.GroupSpec{Name: "apps", Max: 1, Version: "1.33"})
	u.lab.AddNodegroupStack("Apps", "apps", "", "Resources:\n  ManagedNodeGroup:\n    Type: AWS::EKS::Nodegroup\n    Properties: {NodeRole: !GetAtt Role.Arn, Version: 1.33}\n")
	others().exits(0).finds()
	account.ChangeStack("Apps", func(s *cloud.Stack) { s.Template = lab.NodegroupTemplate(`"Version": "1.33"`) })
	if u.lab.UpdateStack(ctx, "Apps", lab.NodegroupTemplate(`"Version": "1.34", "Tags": {"team": "a"}`)) == nil {
		t.Fatal("the combined update should have been refused")
	}
	others().exits(1).says("changed Version together with Tags", "deploy twice").finds("error nodegroup-stack/apps")
	u.must(u.lab.UpdateStack(ctx, "Apps", lab.NodegroupTemplate(`"Version": "1.33", "Tags": {"team": "a"}`)))
	u.must(u.lab.UpdateStack(ctx, "Apps", lab.NodegroupTemplate(`"Version": "1.34", "Tags": {"team": "a"}`)))
	others().exits(0).finds()

	u.nodegroup(cloud.GroupSpec{Name: "custom", Max: 1, Version: "1.33", CustomImage: true})
	u.lab.AddNodegroupStack(lab.EksctlStack("custom"), "custom", "0.20.0", lab.NodegroupTemplate(""))
	u.fix("nodegroup-stack/custom", upgrade).exits(4).says("custom AMI", "launch template version")

	for name, cluster := range map[string]string{"stillborn": cloud.ClusterName, "x-nodegroup-theirs": "demo-nodegroup-x"} {
		account.AddStack(lab.EksctlStack(name), map[string]string{"alpha.eksctl.io/cluster-name": cluster}, func(s *cloud.Stack) {
			s.Template = lab.NodegroupTemplate("")
			s.Become("CREATE_IN_PROGRESS", "ROLLBACK_IN_PROGRESS", "ROLLBACK_COMPLETE")
		})
	}
	others().exits(1).says("eksctl delete nodegroup").finds("error nodegroup-stack/stillborn", "warning nodegroup-stack/custom")
}
