package cloud

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	asgtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

var scalingOperations = map[string]operation{
	"autoscaling:DescribeAutoScalingGroups":           describeGroups,
	"autoscaling:TerminateInstanceInAutoScalingGroup": terminateInstance,
	"autoscaling:UpdateAutoScalingGroup":              onGroup(updateGroup),
	"autoscaling:EnterStandby":                        onGroup(enterStandby),
	"autoscaling:ExitStandby":                         onGroup(exitStandby),
	"autoscaling:SuspendProcesses": onGroup(func(_ *Account, c *call, g *group) error {
		g.suspended = slices.Compact(slices.Sorted(slices.Values(append(g.suspended, c.list("ScalingProcesses", "")...))))
		return nil
	}),
	"autoscaling:ResumeProcesses": onGroup(func(_ *Account, c *call, g *group) error {
		named := c.list("ScalingProcesses", "")
		g.suspended = slices.DeleteFunc(g.suspended, func(process string) bool { return named == nil || slices.Contains(named, process) })
		return nil
	}),
	"autoscaling:DescribeScalingActivities": func(a *Account, c *call) (any, error) {
		var out autoscaling.DescribeScalingActivitiesOutput
		if g := a.groups[c.get("AutoScalingGroupName")]; g != nil {
			out.Activities, out.NextToken = page(a, g.activities, c.get("NextToken"))
		}
		return out, nil
	},
	"autoscaling:DescribeInstanceRefreshes": func(a *Account, c *call) (any, error) {
		var out autoscaling.DescribeInstanceRefreshesOutput
		if g := a.groups[c.get("AutoScalingGroupName")]; g != nil {
			out.InstanceRefreshes, out.NextToken = page(a, g.refreshes, c.get("NextToken"))
		}
		return out, nil
	},
}

// onGroup makes an operation of a change to one group.
func onGroup(change func(*Account, *call, *group) error) operation {
	return func(a *Account, c *call) (any, error) {
		g := a.groups[c.get("AutoScalingGroupName")]
		if g == nil {
			return nil, refuse("ValidationError", "AutoScalingGroup name not found - %s", c.get("AutoScalingGroupName"))
		}
		if err := change(a, c, g); err != nil {
			return nil, err
		}
		return struct{}{}, a.reconcile(c.ctx, g)
	}
}

func describeGroups(a *Account, c *call) (any, error) {
	asked := c.list("AutoScalingGroupNames", "")
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(a.groups)), func(name string) bool { return asked != nil && !slices.Contains(asked, name) })
	names, token := page(a, names, c.get("NextToken"))
	if len(names) == 0 {
		return autoscaling.DescribeAutoScalingGroupsOutput{NextToken: token}, nil
	}
	out, err := autoscaling.NewFromConfig(a.moto).DescribeAutoScalingGroups(c.ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: names})
	if err != nil {
		return nil, err
	}
	for i := range out.AutoScalingGroups {
		described := &out.AutoScalingGroups[i]
		g := a.groups[*described.AutoScalingGroupName]
		described.MinSize, described.DesiredCapacity, described.MaxSize, described.Instances = &g.Min, &g.Desired, &g.Max, g.instances
		for _, process := range g.suspended {
			described.SuspendedProcesses = append(described.SuspendedProcesses, asgtypes.SuspendedProcess{ProcessName: &process, SuspensionReason: new("User suspended")})
		}
	}
	out.NextToken = token
	return out, nil
}

func updateGroup(a *Account, c *call, g *group) error {
	least, desired, most := c.number("MinSize", g.Min), c.number("DesiredCapacity", g.Desired), c.number("MaxSize", g.Max)
	if desired < least || desired > most {
		return refuse("ValidationError", "Desired capacity:%d must be between the specified min size:%d and max size:%d", desired, least, most)
	}
	g.Min, g.Desired, g.Max = least, desired, most
	version := c.get("LaunchTemplate.Version")
	if version == "" {
		return nil
	}
	_, err := autoscaling.NewFromConfig(a.moto).UpdateAutoScalingGroup(c.ctx, &autoscaling.UpdateAutoScalingGroupInput{
		AutoScalingGroupName: &g.Name, LaunchTemplate: &asgtypes.LaunchTemplateSpecification{LaunchTemplateName: &g.Name, Version: &version},
	})
	return err
}

// batch returns the call's instances, if there are at most 20 and all are in that state.
func batch(c *call, g *group, state asgtypes.LifecycleState) ([]string, error) {
	ids := c.list("InstanceIds", "")
	if len(ids) > 20 {
		return nil, refuse("ValidationError", "The number of instance ids that may be passed in is limited to 20")
	}
	for _, id := range ids {
		if !slices.Contains(g.in(state), id) {
			return nil, refuse("ValidationError", "The instance %s is not in %s.", id, state)
		}
	}
	return ids, nil
}

func enterStandby(a *Account, c *call, g *group) error {
	ids, err := batch(c, g, asgtypes.LifecycleStateInService)
	if err != nil {
		return err
	}
	cause := "was moved to standby in response to a user request"
	if c.get("ShouldDecrementDesiredCapacity") == "true" {
		lowered := g.Desired - int32(len(ids))
		if lowered < g.Min {
			return refuse("ValidationError", "AutoScalingGroup %s has min-size=%d, max-size=%d, and desired-size=%d.", g.Name, g.Min, g.Max, g.Desired)
		}
		cause, g.Desired = fmt.Sprintf("%s, shrinking the capacity from %d to %d", cause, g.Desired, lowered), lowered
	}
	for _, id := range ids {
		g.record("Moving EC2 instance to Standby: "+id, fmt.Sprintf("At %s instance %s %s.", time.Now().UTC().Format(time.RFC3339), id, cause), "")
	}
	_, err = autoscaling.NewFromConfig(a.moto).EnterStandby(c.ctx, &autoscaling.EnterStandbyInput{AutoScalingGroupName: &g.Name, InstanceIds: ids, ShouldDecrementDesiredCapacity: new(true)})
	return err
}

func exitStandby(a *Account, c *call, g *group) error {
	ids, err := batch(c, g, asgtypes.LifecycleStateStandby)
	switch {
	case err != nil:
		return err
	case slices.Contains(g.suspended, "Launch"):
		return refuse("ValidationError", "Cannot move instances out of Standby for AutoScalingGroup %s while the Launch process is suspended", g.Name)
	case g.Desired+int32(len(ids)) > g.Max:
		return refuse("ValidationError", "AutoScalingGroup %s has min-size=%d, max-size=%d, and desired-size=%d. To move %d instances out of standby, increase max-size.", g.Name, g.Min, g.Max, g.Desired, len(ids))
	}
	g.Desired += int32(len(ids))
	for _, id := range ids {
		g.record("Moving EC2 instance out of Standby: "+id, "a user request, increasing the capacity", "")
	}
	_, err = autoscaling.NewFromConfig(a.moto).ExitStandby(c.ctx, &autoscaling.ExitStandbyInput{AutoScalingGroupName: &g.Name, InstanceIds: ids})
	return err
}

func terminateInstance(a *Account, c *call) (any, error) {
	id := c.get("InstanceId")
	for _, g := range a.groups {
		serving := slices.Contains(g.in(asgtypes.LifecycleStateInService), id)
		if !serving && !slices.Contains(g.in(asgtypes.LifecycleStateStandby), id) {
			continue
		}
		if c.get("ShouldDecrementDesiredCapacity") == "true" {
			g.Desired--
		}
		g.record("Terminating EC2 instance: "+id, "a user request", "")
		_, err := autoscaling.NewFromConfig(a.moto).TerminateInstanceInAutoScalingGroup(c.ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{InstanceId: &id, ShouldDecrementDesiredCapacity: &serving})
		return struct{}{}, errors.Join(err, a.reconcile(c.ctx, g))
	}
	return nil, refuse("ValidationError", "Instance Id not found - No managed instance found for instance ID: %s", id)
}
