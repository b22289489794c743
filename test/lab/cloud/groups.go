package cloud

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	asgtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// GroupSpec describes an Auto Scaling group, or the nodegroup that owns one.
type GroupSpec struct {
	Name              string
	Min, Desired, Max int32
	// Type is the instance type; t3.medium if empty.
	Type   string
	Labels map[string]string
	// Taint is the key of a NoSchedule taint.
	Taint string
	Tags  map[string]string
	// Version is a nodegroup's; the cluster's if empty.
	Version string
	// CustomImage gives a nodegroup a launch template with an image of its own.
	CustomImage bool
	// LaunchFailure, if set, is why no instance launches.
	LaunchFailure string
	// NeverJoin means that instances launch, but no node appears.
	NeverJoin bool
}

// group is what the front adds to moto's group. Moto keeps the instances; the
// size is kept here, since in moto a launch cannot fail.
type group struct {
	GroupSpec
	suspended  []string
	instances  []asgtypes.Instance
	activities []asgtypes.Activity
	refreshes  []asgtypes.InstanceRefresh
}

// Machine is an instance that runs, and so should be a node.
type Machine struct {
	ID string
	GroupSpec
}

const labImage = "ami-0123456789abcdef0"

// AddGroup makes a self-managed group, with a launch template of the same name.
func (a *Account) AddGroup(ctx context.Context, spec GroupSpec) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.addGroup(ctx, spec)
}

func (a *Account) addGroup(ctx context.Context, spec GroupSpec) error {
	spec.Type = cmp.Or(spec.Type, "t3.medium")
	if _, err := ec2.NewFromConfig(a.moto).CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &spec.Name,
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new(labImage), InstanceType: ec2types.InstanceType(spec.Type)},
	}); err != nil {
		return err
	}
	input := &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &spec.Name, MinSize: new(int32(0)), DesiredCapacity: new(int32(0)), MaxSize: new(int32(1000)), VPCZoneIdentifier: &a.subnet,
		LaunchTemplate: &asgtypes.LaunchTemplateSpecification{LaunchTemplateName: &spec.Name, Version: new("1")},
	}
	for key, value := range spec.Tags {
		input.Tags = append(input.Tags, asgtypes.Tag{Key: &key, Value: &value, PropagateAtLaunch: new(true)})
	}
	if _, err := autoscaling.NewFromConfig(a.moto).CreateAutoScalingGroup(ctx, input); err != nil {
		return err
	}
	a.groups[spec.Name] = &group{GroupSpec: spec}
	return a.reconcile(ctx, a.groups[spec.Name])
}

// ChangeGroup edits a group behind the API's back, and lets it settle.
func (a *Account) ChangeGroup(ctx context.Context, name string, change func(*GroupSpec)) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.groups[name].GroupSpec)
	return a.reconcile(ctx, a.groups[name])
}

// ForgetActivities is what AWS does after six weeks.
func (a *Account) ForgetActivities(name string) { a.locked(func() { a.groups[name].activities = nil }) }

// SetRefresh gives a group an instance refresh with that status.
func (a *Account) SetRefresh(name string, status asgtypes.InstanceRefreshStatus) {
	a.locked(func() {
		a.groups[name].refreshes = []asgtypes.InstanceRefresh{{InstanceRefreshId: new("refresh-1"), Status: status, StartTime: new(time.Now())}}
	})
}

// Instances returns a group's desired size, and the ids of its instances in that state.
func (a *Account) Instances(name string, state asgtypes.LifecycleState) (desired int32, ids []string) {
	a.locked(func() { desired, ids = a.groups[name].Desired, a.groups[name].in(state) })
	return desired, ids
}

// Machines lists the instances of every group.
func (a *Account) Machines() (machines []Machine) {
	a.locked(func() {
		for _, g := range a.groups {
			for _, instance := range g.instances {
				machines = append(machines, Machine{*instance.InstanceId, g.GroupSpec})
			}
		}
	})
	return machines
}

func (g *group) in(state asgtypes.LifecycleState) (ids []string) {
	for _, instance := range g.instances {
		if instance.LifecycleState == state {
			ids = append(ids, *instance.InstanceId)
		}
	}
	return ids
}

func (g *group) record(description, cause, failure string) {
	activity := asgtypes.Activity{
		ActivityId: new(rand.Text()), AutoScalingGroupName: &g.Name, Description: &description, Cause: &cause,
		StartTime: new(time.Now()), StatusCode: asgtypes.ScalingActivityStatusCodeSuccessful,
	}
	if failure != "" {
		activity.StatusCode, activity.StatusMessage = asgtypes.ScalingActivityStatusCodeFailed, &failure
	}
	g.activities = slices.Insert(g.activities, 0, activity)
}

// readInstances keeps the template version that each instance was launched from, which moto does not.
func (a *Account) readInstances(ctx context.Context, g *group) error {
	out, err := autoscaling.NewFromConfig(a.moto).DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{g.Name}})
	if err != nil {
		return err
	}
	described := out.AutoScalingGroups[0]
	for i, instance := range described.Instances {
		if known := slices.IndexFunc(g.instances, func(old asgtypes.Instance) bool { return *old.InstanceId == *instance.InstanceId }); known >= 0 {
			described.Instances[i].LaunchTemplate = g.instances[known].LaunchTemplate
		} else {
			described.Instances[i].LaunchTemplate = described.LaunchTemplate
			g.record("Launching a new EC2 instance: "+*instance.InstanceId, "a difference between desired and actual capacity", "")
		}
	}
	g.instances = described.Instances
	return nil
}

// reconcile launches or terminates until the desired number is in service, if it may.
func (a *Account) reconcile(ctx context.Context, g *group) error {
	if err := a.readInstances(ctx, g); err != nil {
		return err
	}
	serving := int32(len(g.in(asgtypes.LifecycleStateInService)))
	switch {
	case serving == g.Desired,
		serving < g.Desired && slices.Contains(g.suspended, "Launch"),
		serving > g.Desired && slices.Contains(g.suspended, "Terminate"):
		return nil
	case serving < g.Desired && g.LaunchFailure != "":
		g.record("Launching a new EC2 instance.  Status Reason: "+g.LaunchFailure, "a difference between desired and actual capacity", g.LaunchFailure)
		return nil
	}
	if _, err := autoscaling.NewFromConfig(a.moto).SetDesiredCapacity(ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &g.Name, DesiredCapacity: &g.Desired}); err != nil {
		return err
	}
	return a.readInstances(ctx, g)
}

// LoseInstance ends an instance in Standby behind its group's back. With no health checks there, the group still lists it.
func (a *Account) LoseInstance(id string) { a.locked(func() { a.lost = append(a.lost, id) }) }

// hideLost makes a request ask moto, which would tell the group, for an instance that never was.
func (a *Account) hideLost(r *http.Request, c *call) {
	a.locked(func() {
		for _, id := range a.lost {
			c.body = bytes.ReplaceAll(c.body, []byte(id), []byte("i-"+strings.Repeat("0", len(id)-2)))
		}
	})
	r.Body = io.NopCloser(bytes.NewReader(c.body))
}

// DropGroup hides a self-managed group, whose nodes then leave.
func (a *Account) DropGroup(name string) { a.locked(func() { delete(a.groups, name) }) }
