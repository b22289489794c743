package checks

import "github.com/eksfix/eksfix/pkg/state"

var nodegroupSubjects = []string{
	`EKS Node Group \([\w-]+:` + anAWSName,
	`eksctl-[\w-]+?-nodegroup-` + anAWSName,
	`(?i:node ?group) "` + anAWSName + `"`,
	`from nodes in node group ` + anAWSName,
	`--(?:nodegroup-)?name[ =]` + anAWSName,
}

var groupSubjects = []string{`\b(?P<name>i-[0-9a-f]{8,17})\b`, `(?i:scalingGroup|asgName)"?[:=]? ?"` + anAWSName, `AutoScalingGroup ` + anAWSName}

var capacitySignatures = []Signature{{
	Phrases: []string{
		"no nodes available to schedule pods", "0/0 nodes are available", "nodes are available ... Too many pods", "nodes are available ... Insufficient",
		"nodes are available ... untolerated taint", "nodes are available ... had taint", "nodes are available ... were unschedulable", "nodes are available ... were not ready",
		"nodes are available ... didn't match Pod's node", "nodes are available ... didn't match node selector", "nodes are available ... didn't have free ports",
		"nodes are available ... anti-affinity", "nodes are available ... topology spread", "pod didn't trigger scale-up", "max node group size reached",
		"could not schedule pod ... incompatible with", "all available instance types exceed limits", "because all pods are unscheduled", "pods are unscheduled",
	},
	Unless: []string{"unbound immediate PersistentVolumeClaims"}, Subjects: []string{`\bpod/` + aName},
	Summary: "Pods have nowhere to run: there are no nodes, the nodes are full, or none suits them",
}, {
	Phrases: []string{"Misconfigured Fargate Profile", "does not match any Fargate profile", "not matched for any fargate profile", "fargate profile ... blocked for new launches"},
	Summary: "No usable Fargate profile selects the pods",
}, {
	Phrases: []string{
		"NodeCreationFailure", "failed to join the kubernetes cluster", "Unhealthy nodes in the kubernetes cluster", "new nodes are not joining node group",
		"timed out ... nodes to join the cluster", "waiting for at least ... node(s) to become ready ... timed out",
	},
	Strength: Symptom, Subjects: nodegroupSubjects, Summary: "A nodegroup's instances did not become Ready nodes: look at their network, their role's mapping and the CNI",
}, {
	Phrases:  []string{"AsgInstanceLaunchFailures", "InsufficientFreeAddresses", "Ec2SubnetInvalidConfiguration", "Ec2LaunchTemplateVersionMismatch", "IamNodeRoleNotFound", "Launching EC2 instance failed"},
	Subjects: nodegroupSubjects, Summary: "A group wants nodes and AWS cannot launch them, which scaling does not cure",
}, {
	Phrases: []string{"InsufficientInstanceCapacity", "VcpuLimitExceeded", "InstanceLimitExceeded", "MaxSpotInstanceCountExceeded", "UnfulfillableCapacity", "current vCPU limit"},
	Near:    []string{"node group", "eks", "karpenter", "nodeclaim", "auto scaling"}, Subjects: nodegroupSubjects,
	Summary: "EC2 has no instance to give, or the account's quota is used up",
}, {
	Phrases: []string{"failed to assign an IP address to container", "InsufficientFreeAddressesInSubnet", "InsufficientCidrBlocks"}, Strength: Symptom,
	Summary: "The VPC CNI has no address for a pod: its subnet is full, or its node holds all the addresses that it can",
}, {
	Phrases: []string{"EKS Add-On ... last state: 'DEGRADED'", "InsufficientNumberOfReplicas"}, Strength: Symptom,
	Summary: "An add-on's pods are not ready, most often because they have no node",
}}

var standbySignatures = []Signature{{
	Phrases:  []string{"failed to set instances to stand-by", "The instance ... is not in InService", "The instance ... is not in Standby", "Waiting for ... instances that are in Standby"},
	Subjects: groupSubjects, Summary: "A rollout is tripping over instances that are in Standby already",
}, {
	Phrases: []string{"instances in standby", "instances on standby", "instance is in standby", "are in Standby"}, Near: []string{"refresh", "auto scaling", "rolling upgrade"},
	Strength: Symptom, Subjects: groupSubjects, Summary: "Instances in Standby are holding up a refresh or a rollout",
}}

var suspendedSignatures = []Signature{{
	Phrases:  []string{"Launch process is suspended", "Terminate process is suspended", "process Launch is suspended", "process Terminate is suspended", "processes are suspended", "SuspendedProcesses ... ProcessName Launch", "SuspendedProcesses ... ProcessName Terminate", "suspended processes: Launch", "suspended processes: Terminate"},
	Subjects: groupSubjects, Summary: "A group's Launch or Terminate process is suspended",
}}

var providerWords = []string{"custom resource", "Message returned", "Custom::", "lambda", "kubectl provider", "waitUntilFunctionActive"}

func scanAccount(shell state.Shell, _ Subject) []string {
	return []string{shell.Eksfix("", "scan", "lambda-concurrency", "--region", "REGION")}
}

var lambdaSignatures = []Signature{{
	Phrases: []string{"UnreservedConcurrentExecution below its minimum", "ConcurrentInvocationLimitExceeded", "unreserved account concurrency can't go below"},
	Next:    scanAccount, Summary: "The account's Lambda concurrency is too low, or a function's is reserved away",
}, {
	Phrases: []string{"TooManyRequestsException ... Rate Exceeded"}, Near: providerWords, Next: scanAccount,
	Summary: "Lambda throttled CDK's provider: the account's concurrency is used up",
}, {
	Phrases: []string{"Message returned: Rate Exceeded"}, Near: []string{"invokeFunction", "AWSCDK-EKS", "awscdkawseks"}, Unless: []string{"ThrottlingException"}, Strength: Symptom, Next: scanAccount,
	Summary: "CDK's provider was throttled: by Lambda, if the account's concurrency is used up, or by an API that it calls",
}, {
	Phrases: []string{"Waiter has timed out"}, Near: []string{"custom resource", "Message returned", "Custom::", "waitUntilFunctionActive"}, Strength: Symptom, Next: scanAccount,
	Summary: "CDK's provider could not invoke its handler. That is usually Lambda throttling in a new account, though an inactive function gives the same message",
}}

var nodegroupStackSignatures = []Signature{{
	Phrases: []string{"updates cannot be combined with other updates"}, Subjects: nodegroupSubjects,
	Summary: "A stack update changed a nodegroup's version together with something else, such as a tag, which EKS refuses",
}, {
	Phrases: []string{
		"Requested release version ... is not valid for kubernetes version", "Requested Nodegroup release version ... is invalid", "Requested Nodegroup Kubernetes version ... is invalid",
		"You cannot specify the field ... when using custom AMIs", "Nodegroup ... cannot be downgraded",
	},
	Subjects: nodegroupSubjects, Summary: "The version that the stack pins does not fit the live nodegroup",
}, {
	Phrases:  []string{"eksctl ... nodegroup ... state and can not be updated", "error updating nodegroup stack", "ManagedNodeGroup: UPDATE_FAILED", "waiting for CloudFormation stack ... nodegroup ... ROLLBACK"},
	Strength: Echo, Subjects: nodegroupSubjects, Summary: "A nodegroup's stack failed; its events say on what",
}}

func scanStack(shell state.Shell, s Subject) []string {
	if s.Name == "" {
		return nil
	}
	return []string{shell.Eksfix("", "scan", "stack-failed", "--stack", s.Name)}
}

var stackSubjects = []string{`:stack/` + anAWSName, `[Tt]he stack named ` + anAWSName, `[Ss]tack "` + anAWSName + `"`, `Stack:? ?` + anAWSName + ` is in`, `❌\s+` + anAWSName}

var stackSignatures = []Signature{{
	Phrases:  []string{"ROLLBACK_FAILED state and can not be updated", "ROLLBACK_COMPLETE state and can not be updated", "UPDATE_ROLLBACK_FAILED"},
	Strength: Echo, Subjects: stackSubjects, Next: scanStack, Summary: "The stack is stuck after a rollback, and takes no update",
}, {
	Phrases: []string{
		"CREATE_FAILED", "UPDATE_FAILED", "DELETE_FAILED", "ROLLBACK_COMPLETE", "waiter state transitioned to Failure", "failed waiting for successful resource state",
		"ROLLBACK_IN_PROGRESS ... while waiting for CloudFormation stack", "did not receive a response from your Custom Resource", "Custom Resource failed to stabilize in expected time",
	},
	Near: []string{"AWSCDK-EKS", "AWS::EKS::", "eksctl-", "failed to create cluster", "stack named Eks", "EksStack", "eks-blueprint"}, Unless: chartTrouble,
	Strength: Echo, Subjects: stackSubjects, Next: scanStack, Summary: "The cluster's stack failed; its first failed event says on what",
}}

var addonSubjects = []string{`EKS Add-On \([\w-]+:` + aName + `\)`, `(?i:add-?on) "` + aName + `"`, `--addon-name[ =]` + aName, `"addonName": ?"` + aName}

var addonSignatures = []Signature{{
	Phrases: []string{"Conflicts found when trying to apply", "ConfigurationConflict", "due to resolve conflicts mode"}, Subjects: addonSubjects,
	Summary: "An add-on's objects were changed outside EKS, which will not overwrite them unasked",
}, {
	Phrases: []string{
		"EKS Add-On ... DEGRADED", "EKS Add-On ... CREATE_FAILED", "EKS Add-On ... UPDATE_FAILED", "EKS Add-On ... unexpected state", "EKS Add-On ... timeout while waiting", "InsufficientNumberOfReplicas", "The add-on is unhealthy",
		"addon status transitioned to", "waiting for addon ... to become active", "AWS::EKS::Addon ... did not stabilize",
	},
	Strength: Symptom, Subjects: addonSubjects, Summary: "An add-on did not become healthy; its health issues say why",
}}
