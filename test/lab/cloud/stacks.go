package cloud

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// Stack is a CloudFormation stack. Moto has neither EKS resources nor rollbacks, so the front keeps all of it.
type Stack struct {
	cfntypes.Stack
	Template  string
	Resources []Resource
	// Unrecoverable, if set, is a resource whose rollback fails unless it is skipped.
	Unrecoverable string

	events []cfntypes.StackEvent
}

// Resource is one of a stack's resources.
type Resource struct{ Logical, Type, Physical, Properties string }

const stackType = "AWS::CloudFormation::Stack"

// AddStack makes a stack that was created without trouble, and lets stage go on from there.
func (a *Account) AddStack(name string, tags map[string]string, stage func(*Stack)) {
	a.locked(func() {
		s := &Stack{Stack: cfntypes.Stack{
			StackName: &name, StackId: new(fmt.Sprintf("arn:aws:cloudformation:%s:%s:stack/%s/%d", Region, a.ID, name, len(a.stacks))),
			CreationTime: new(time.Now()), Capabilities: []cfntypes.Capability{cfntypes.CapabilityCapabilityIam},
		}}
		for _, key := range slices.Sorted(maps.Keys(tags)) {
			s.Tags = append(s.Tags, cfntypes.Tag{Key: &key, Value: new(tags[key])})
		}
		s.Become("CREATE_IN_PROGRESS", "CREATE_COMPLETE")
		a.stacks = append(a.stacks, s)
		stage(s)
	})
}

// ChangeStack stages more events, or reads the stack.
func (a *Account) ChangeStack(name string, stage func(*Stack)) {
	a.locked(func() { stage(a.findStack(name)) })
}

// Become takes the stack through the statuses.
func (s *Stack) Become(statuses ...string) {
	for _, status := range statuses {
		s.StackStatus, s.LastUpdatedTime = cfntypes.StackStatus(status), new(time.Now())
		s.Event(s.AsResource(*s.StackName), status, "")
	}
}

// AsResource is the stack as its parent, or its own events, name it.
func (s *Stack) AsResource(logical string) Resource {
	return Resource{Logical: logical, Type: stackType, Physical: *s.StackId}
}

// Event records what happened to a resource.
func (s *Stack) Event(r Resource, status, reason string) {
	s.events = slices.Insert(s.events, 0, cfntypes.StackEvent{
		EventId: new(rand.Text()), StackId: s.StackId, StackName: s.StackName, Timestamp: new(time.Now()),
		LogicalResourceId: &r.Logical, PhysicalResourceId: &r.Physical, ResourceType: &r.Type, ResourceProperties: &r.Properties,
		ResourceStatus: cfntypes.ResourceStatus(status), ResourceStatusReason: &reason,
	})
}

func (a *Account) findStack(name string) *Stack {
	for _, s := range a.stacks {
		if *s.StackName == name || *s.StackId == name {
			return s
		}
	}
	return nil
}

func onStack(operate func(*Account, *call, *Stack) (any, error)) operation {
	return func(a *Account, c *call) (any, error) {
		if s := a.findStack(c.get("StackName")); s != nil {
			return operate(a, c, s)
		}
		return nil, refuse("ValidationError", "Stack with id %s does not exist", c.get("StackName"))
	}
}

var stackOperations = map[string]operation{
	"cloudformation:DescribeStacks": onStack(func(_ *Account, _ *call, s *Stack) (any, error) {
		return cloudformation.DescribeStacksOutput{Stacks: []cfntypes.Stack{s.Stack}}, nil
	}),
	"cloudformation:DescribeStackEvents": onStack(func(a *Account, c *call, s *Stack) (any, error) {
		events, token := page(a, s.events, c.get("NextToken"))
		return cloudformation.DescribeStackEventsOutput{StackEvents: events, NextToken: token}, nil
	}),
	"cloudformation:GetTemplate": onStack(func(_ *Account, _ *call, s *Stack) (any, error) {
		return cloudformation.GetTemplateOutput{TemplateBody: &s.Template}, nil
	}),
	"cloudformation:ContinueUpdateRollback": onStack(continueRollback),
	"cloudformation:UpdateStack":            onStack(updateStack),
	"cloudformation:DescribeStackResources": describeResources,
	"cloudformation:ListStacks": func(a *Account, c *call) (any, error) {
		var all []cfntypes.StackSummary
		for _, s := range a.stacks {
			if wanted := c.list("StackStatusFilter", ""); wanted == nil || slices.Contains(wanted, string(s.StackStatus)) {
				all = append(all, cfntypes.StackSummary{StackId: s.StackId, StackName: s.StackName, StackStatus: s.StackStatus, CreationTime: s.CreationTime})
			}
		}
		summaries, token := page(a, all, c.get("NextToken"))
		return cloudformation.ListStacksOutput{StackSummaries: summaries, NextToken: token}, nil
	},
}

func describeResources(a *Account, c *call) (any, error) {
	physical := c.get("PhysicalResourceId")
	for _, s := range a.stacks {
		if s != a.findStack(c.get("StackName")) && !slices.ContainsFunc(s.Resources, func(r Resource) bool { return r.Physical == physical }) {
			continue
		}
		var out cloudformation.DescribeStackResourcesOutput
		for _, r := range s.Resources {
			out.StackResources = append(out.StackResources, cfntypes.StackResource{
				StackId: s.StackId, StackName: s.StackName, LogicalResourceId: &r.Logical, PhysicalResourceId: &r.Physical, ResourceType: &r.Type,
			})
		}
		return out, nil
	}
	return nil, refuse("ValidationError", "Stack for %s does not exist", physical)
}

func continueRollback(_ *Account, c *call, s *Stack) (any, error) {
	if s.StackStatus != cfntypes.StackStatusUpdateRollbackFailed {
		return nil, refuse("ValidationError", "Stack %s is in %s state and can not be rolled back.", *s.StackId, s.StackStatus)
	}
	s.Become("UPDATE_ROLLBACK_IN_PROGRESS")
	if s.Unrecoverable != "" && !slices.Contains(c.list("ResourcesToSkip", ""), s.Unrecoverable) {
		s.Event(Resource{Logical: s.Unrecoverable, Type: "AWS::EKS::Nodegroup"}, "UPDATE_FAILED", "The rollback was refused again.")
		s.Become("UPDATE_ROLLBACK_FAILED")
	} else {
		s.Become("UPDATE_ROLLBACK_COMPLETE")
	}
	return struct{}{}, nil
}

// updateStack takes JSON templates, and acts on their nodegroups alone. A stack's tags are each resource's too.
func updateStack(a *Account, c *call, s *Stack) (any, error) {
	if s.StackStatus != cfntypes.StackStatusCreateComplete && s.StackStatus != cfntypes.StackStatusUpdateComplete && s.StackStatus != cfntypes.StackStatusUpdateRollbackComplete {
		return nil, refuse("ValidationError", "Stack:%s is in %s state and can not be updated.", *s.StackId, s.StackStatus)
	}
	var before, after struct {
		Resources map[string]struct{ Properties map[string]any }
	}
	if err := errors.Join(json.Unmarshal([]byte(s.Template), &before), json.Unmarshal([]byte(c.get("TemplateBody")), &after)); err != nil {
		return nil, refuse("ValidationError", "Template format error: %v", err)
	}
	retagged := false
	for i, key := range c.list("Tags", ".Key") {
		retagged = retagged || !slices.ContainsFunc(s.Tags, func(tag cfntypes.Tag) bool { return *tag.Key == key && *tag.Value == c.list("Tags", ".Value")[i] })
	}
	s.Become("UPDATE_IN_PROGRESS")
	for _, r := range s.Resources {
		if r.Type != "AWS::EKS::Nodegroup" {
			continue
		}
		old, wanted := before.Resources[r.Logical].Properties, after.Resources[r.Logical].Properties
		attempt := r
		r.Properties, attempt.Properties = encode(old), encode(wanted)
		version, _ := wanted["Version"].(string)
		upgraded := old["Version"] != wanted["Version"] || old["ReleaseVersion"] != wanted["ReleaseVersion"]
		for _, key := range []string{"Version", "ReleaseVersion"} {
			delete(old, key)
			delete(wanted, key)
		}
		s.Event(attempt, "UPDATE_IN_PROGRESS", "")
		if upgraded && (retagged || encode(old) != encode(wanted)) {
			s.Event(attempt, "UPDATE_FAILED", "Version and ReleaseVersion updates cannot be combined with other updates")
			s.Become("UPDATE_ROLLBACK_IN_PROGRESS")
			s.Event(r, "UPDATE_COMPLETE", "")
			s.Become("UPDATE_ROLLBACK_COMPLETE")
			return cloudformation.UpdateStackOutput{StackId: s.StackId}, nil
		}
		if n := a.nodegroups[path.Base(r.Physical)]; upgraded && version != "" {
			n.Version, n.Release = version, ReleaseOf(version)
		}
		s.Event(attempt, "UPDATE_COMPLETE", "")
	}
	s.Template = c.get("TemplateBody")
	s.Become("UPDATE_COMPLETE")
	return cloudformation.UpdateStackOutput{StackId: s.StackId}, nil
}

func encode[T any](value T) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// LastFailure is the reason of the latest failed event.
func (s *Stack) LastFailure() string {
	for _, event := range s.events {
		if strings.HasSuffix(string(event.ResourceStatus), "_FAILED") {
			return *event.ResourceStatusReason
		}
	}
	return ""
}
