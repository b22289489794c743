package state

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// A Source reads one kind of fact. Unless Transient, its value is plain data and holds no secret.
type Source[T any] struct {
	Name string
	// Version is that of the value in a snapshot; zero means 1. Adding a field needs no new one.
	Version int
	// Transient marks a value that only other sources use. It may be of any type, and snapshots leave it out.
	Transient bool
	// Needs are fetched first. If one fails, this source fails likewise.
	Needs []Input
	// Uses are fetched first too, but Fetch copes with their failure.
	Uses []Input
	// Permissions are all that Fetch may use.
	Permissions []Permission
	Fetch       func(ctx context.Context, clients Clients, st *State) (T, error)
}

// Input is a *Source of any type.
type Input interface {
	name() string
	transient() bool
	inputs() []Input
	permissions() []Permission
	collect(ctx context.Context, clients Clients, st *State)
	save(st *State) SavedSource
	restore(st *State, saved SavedSource)
}

// closure lists, once each, the inputs and all that they rest on.
func closure(inputs []Input) (all []Input) {
	for inputs = slices.Clone(inputs); len(inputs) > 0; inputs = inputs[1:] {
		if !slices.Contains(all, inputs[0]) {
			all, inputs = append(all, inputs[0]), append(inputs, inputs[0].inputs()...)
		}
	}
	return all
}

// PermissionsOf lists all that fetching the inputs may use.
func PermissionsOf(inputs ...Input) (all []Permission) {
	for _, input := range closure(inputs) {
		all = append(all, input.permissions()...)
	}
	return all
}

// Validate fails if two of the sources share a name, under which each would find the other's value.
func Validate(inputs ...Input) error {
	seen := map[string]bool{}
	for _, input := range closure(inputs) {
		if seen[input.name()] {
			return fmt.Errorf("two sources are named %q", input.name())
		}
		seen[input.name()] = true
	}
	return nil
}

// Get returns the source's value, or why there is none.
func (s *Source[T]) Get(st *State) (T, error) {
	r := st.load(s.Name)
	value, _ := r.value.(T)
	return value, r.err
}

// Value returns the value of a source that the caller lists under Needs.
// It panics if there is none, so that missing data cannot pass for good news.
func (s *Source[T]) Value(st *State) T {
	value, err := s.Get(st)
	if err != nil {
		panic(err)
	}
	return value
}

// Set gives the source a value without fetching it, as a check's unit test does.
func (s *Source[T]) Set(st *State, value T) { st.store(s.Name, result{value: value}) }

func (s *Source[T]) name() string              { return s.Name }
func (s *Source[T]) transient() bool           { return s.Transient }
func (s *Source[T]) permissions() []Permission { return s.Permissions }
func (s *Source[T]) inputs() []Input           { return slices.Concat(s.Needs, s.Uses) }

func (s *Source[T]) collect(ctx context.Context, clients Clients, st *State) {
	if st.has(s.Name) {
		return
	}
	defer func() {
		if p := recover(); p != nil {
			st.store(s.Name, result{err: &Failure{Message: fmt.Sprintf("source %s crashed: %v", s.Name, p)}})
		}
	}()
	if err := st.Err(s.Needs...); err != nil {
		st.store(s.Name, result{err: err})
		return
	}
	value, err := s.Fetch(ctx, clients, st)
	if err != nil {
		st.store(s.Name, result{err: Explain(err)})
		return
	}
	s.Set(st, value)
}

// Collect fetches each input that has no value yet, once, as soon as its own inputs are in.
func (s *State) Collect(ctx context.Context, clients Clients, inputs ...Input) {
	done := map[string]chan struct{}{}
	var running sync.WaitGroup
	var start func(Input) chan struct{}
	start = func(input Input) chan struct{} {
		if finished, ok := done[input.name()]; ok {
			return finished
		}
		finished := make(chan struct{})
		done[input.name()] = finished
		var before []chan struct{}
		for _, earlier := range input.inputs() {
			before = append(before, start(earlier))
		}
		running.Go(func() {
			defer close(finished)
			for _, earlier := range before {
				<-earlier
			}
			input.collect(ctx, clients, s)
		})
		return finished
	}
	for _, input := range inputs {
		start(input)
	}
	running.Wait()
	s.Cluster, s.Shell, s.Now = clients.Cluster(), clients.Shell(), clients.Now()
}
