package change

// Between planning a write and sending it, another writer may change its record. Whatever a write could overwrite
// must then either stop the write, or be carried into it with its new value. The names of fields only choose between
// these two, so a wrong guess can cost a write, and never another's change.

import (
	"slices"

	"specgate/internal/base/jsontree"
)

// States are one record at three times.
type States struct {
	// Planned is the record as the person saw it, and Now as it has just been read.
	Planned, Now *jsontree.Value
	// Left is the record as the same plan's last write to it left it, or nil.
	Left *jsontree.Value
	// IsRead reports whether a read that lacks a field has it empty.
	IsRead func(name string) bool
}

// byOthers returns what has changed since the plan was made, apart from what the plan itself did.
func (s States) byOthers() []Field {
	return slices.DeleteFunc(Between(s.Planned, s.Now), s.isOwn)
}

func (s States) isOwn(f Field) bool { return s.Left != nil && Equal(f.Path.In(s.Left), f.After) }

// Rebase returns what to send so that no other writer's change is lost, or else the changes that stand in the way.
// With onlyChanges, the edit is nothing but its changes, and whatever else it sends may take its new value.
func (e Edit) Rebase(s States, onlyChanges bool) (sent *jsontree.Value, conflicts []Field) {
	meant, wanted := e.Changes(s.Planned), e.Applied(e.view(s.Planned))
	whole := s.Now
	s = States{e.view(s.Planned), e.view(s.Now), e.view(s.Left), s.IsRead}
	sent, unread := e.Sent, hintsOf(unreadIn(e.Sent, s))
	for _, f := range Between(s.Planned, s.Now) {
		isMeant := anyOverlaps(meant, f.Path)
		switch {
		case !e.touches(f.Path, s.Planned):
			if unread.mayWrite(f.Path) && !s.isOwn(f) && !isBookkeeping(f.Path, s.Now) {
				conflicts = append(conflicts, f)
			}
		case isMeant && (s.isOwn(f) || Equal(f.Path.In(wanted), f.After) || e.holds(f.Path[:1], whole)):
		case isMeant:
			conflicts = append(conflicts, f)
		case e.Style == Patch:
			if !s.isOwn(f) {
				conflicts = append(conflicts, f)
			}
		case !onlyChanges && !s.isOwn(f) && !mayDrift(f.Path, s.Now), !e.canCarry(f, s.Planned):
			conflicts = append(conflicts, f)
		default:
			sent = e.carry(sent, f, s.Now)
		}
	}
	return e.withBookkeeping(sent, s.Now), conflicts
}

// canCarry reports whether a new value has a sure place in what is sent.
func (e Edit) canCarry(f Field, planned *jsontree.Value) bool {
	for i := 1; i <= len(f.Path); i++ {
		sent, stored := f.Path[:i].In(e.Sent), f.Path[:i].In(planned)
		isOtherList := sent.Kind() == jsontree.Array && len(sent.Items()) != len(stored.Items())
		if isReference(sent, stored) || isReference(sent, f.After) || isOtherList {
			return false
		}
	}
	return len(f.Path) > 0
}

// carry takes in a whole field that was not sent, since a part of one could replace the rest.
func (e Edit) carry(sent *jsontree.Value, f Field, now *jsontree.Value) *jsontree.Value {
	for i := 1; i <= len(f.Path); i++ {
		outer := f.Path[:i]
		if outer.In(sent) != nil {
			continue
		}
		isLeftToServer := e.isBookkeeping(outer, now) || i == 1 && e.Writable == nil && mayDrift(outer, now)
		if isLeftToServer {
			return sent
		}
		return outer.Set(sent, outer.In(now))
	}
	return f.Path.Set(sent, f.After)
}

// withBookkeeping brings up to date what a whole record carries of the server's own, such as its version.
func (e Edit) withBookkeeping(sent, now *jsontree.Value) *jsontree.Value {
	if e.Style != Replace {
		return sent
	}
	for _, f := range Between(sent, now) {
		if f.Before != nil && e.isBookkeeping(f.Path, now) {
			sent = f.Path.Set(sent, f.After)
		}
	}
	return sent
}

// holds reports whether a record has the reference that the edit sends in one of its fields.
func (e Edit) holds(field Path, record *jsontree.Value) bool {
	sent, stored := field.In(e.Sent), field.In(record)
	return isReference(sent, stored) && len(keysThatGive(sent, stored)) > 0
}

// Missing returns the changes that the edit was to make to before, and that after does not show.
func (e Edit) Missing(before, after *jsontree.Value) []Field {
	return slices.DeleteFunc(e.Changes(before), func(f Field) bool {
		return len(f.Path) > 0 && e.holds(f.Path[:1], after) || f.Path.holdsSame(f.Path.In(after), f.After)
	})
}

// Made returns how the record differs now in what the edit could reach.
func (e Edit) Made(before, after *jsontree.Value) []Field {
	return slices.DeleteFunc(Between(e.view(before), e.view(after)), func(f Field) bool {
		return !e.touches(f.Path, before) || e.isBookkeeping(f.Path, before) && !e.sets(f)
	})
}

// sets reports whether the API stored a field as the edit named it. Then it is a person's, whatever it is called.
func (e Edit) sets(f Field) bool {
	return e.Style != Replace && f.After != nil && Equal(f.Path.In(e.Sent), f.After)
}

// BeforeDeleting returns the changes of others that a deletion would take with it. With no writable fields, any may be.
func (s States) BeforeDeleting(writable []string) []Field {
	unread := hintsOf(slices.DeleteFunc(lacking(writable, s.Now), s.IsRead))
	return slices.DeleteFunc(s.byOthers(), func(f Field) bool {
		isServers := len(f.Path) > 0 && writable != nil && !slices.Contains(writable, f.Path[0]) &&
			!unread.mayWrite(f.Path)
		return isServers || isBookkeeping(f.Path, s.Now) || namesOneOf(f.Path, "version revision")
	})
}
