package page

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/store"
	"specgate/internal/core/file"
)

var errNoSuchAsk = &deadEnd{
	status: http.StatusNotFound, title: "No file is asked for here",
	advice: "The file has been sent, or the request is over an hour old, or it is somebody else's.",
}

func askPath(ask file.Ask) string { return "/uploads/" + ask.ID }

func (p *Page) withAsk(serve func(*visit, file.Ask) error) func(*visit) error {
	return func(v *visit) error {
		ask, err := p.shelf(v).FindAsk(v.r.Context(), v.r.PathValue("id"))
		switch {
		case errors.Is(err, store.ErrNotFound) && v.r.URL.Query().Has("given"): // The call that waited was quicker.
			return showGiven(v)
		case errors.Is(err, store.ErrNotFound):
			return errNoSuchAsk
		case err != nil:
			return err
		}
		return serve(v, ask)
	}
}

func (p *Page) askRows(v *visit) (waiting []g.Node, err error) {
	asks, err := p.shelf(v).Asks(v.r.Context())
	for _, ask := range asks {
		if ask.IsOpen() {
			waiting = append(waiting, v.row(askPath(ask), "Choose a file: "+ask.What, ask.Tool+", "+ago(ask.Made), nil))
		}
	}
	return waiting, err
}

func showGiven(v *visit, facts ...g.Node) error {
	next := lead("Go back to your assistant, and tell it to go on.")
	return v.show(view{title: "Your file has arrived"}, next, g.Group(facts))
}

func showDeclined(v *visit) error {
	return v.show(view{title: "You gave no file"}, lead("Nothing was sent. Your assistant will be told so."))
}

func (p *Page) showAsk(v *visit, ask file.Ask) error {
	// The bucket sends the browser here, which ends the person's upload. If that fails, their call tries again.
	if v.r.URL.Query().Has("given") && ask.IsOpen() && p.parts.Runner.Files.UsesBucket() {
		if collected, err := p.shelf(v).Collect(v.r.Context(), ask); err == nil {
			ask = collected
		}
	}
	switch {
	case ask.Declined:
		return showDeclined(v)
	case !ask.IsOpen():
		chosen, _ := p.shelf(v).Find(v.r.Context(), ask.Handle) // a form that was sent again must not seem to count
		return showGiven(v, g.If(chosen.Name != "", h.Dl(h.Class("fields"), fact("File", chosen.Name))))
	case p.shelf(v).HasArrived(v.r.Context(), ask):
		return showGiven(v)
	}
	form := store.Form{URL: v.href(askPath(ask) + "/send")}
	if p.parts.Runner.Files.UsesBucket() {
		var err error
		if form, err = p.shelf(v).BucketForm(v.r.Context(), ask, v.absolute(askPath(ask)+"?given=1")); err != nil {
			return err
		}
	}
	facts := h.Dl(h.Class("fields"), fact("Asked for", ask.What), fact("Sent by", ask.Tool), fact("Sent to", ask.Request))
	return v.show(view{title: "Your assistant asks for a file", leaves: form.Fields != nil},
		facts, sentWith(ask), uploadForm(form),
		actions(h.Button(h.Type("submit"), g.Attr("form", "upload"), h.Class("button main"), g.Text("Upload")),
			v.button("Decline", askPath(ask)+"/decline", "plain")))
}

// sentWith has a heading of its own, so that no argument can pose as where the file goes.
func sentWith(ask file.Ask) g.Node {
	arguments, err := jsontree.Parse([]byte(ask.Arguments))
	var facts g.Group
	if err != nil { // They were too long to keep whole.
		facts = append(facts, fact("They begin", ask.Arguments))
	}
	for _, argument := range arguments.Members() {
		isTheFile := len(argument.Value.Members()) == 1 && argument.Value.Get("ask").Text() == ask.What
		if !isTheFile {
			facts = append(facts, fact(argument.Name, cmp.Or(argument.Value.Text(), argument.Value.String())))
		}
	}
	return g.If(facts != nil, h.Section(h.H2(g.Text("Sent with it")), h.Dl(h.Class("fields"), facts)))
}

// uploadForm has its file last, where a bucket wants it.
func uploadForm(form store.Form) g.Node {
	var hidden g.Group
	for _, name := range slices.Sorted(maps.Keys(form.Fields)) {
		hidden = append(hidden, h.Input(h.Type("hidden"), h.Name(name), h.Value(form.Fields[name])))
	}
	return h.Form(h.ID("upload"), h.Method("post"), h.Action(form.URL), h.EncType("multipart/form-data"), hidden,
		h.Div(h.Class("field"),
			h.Label(h.For("file"), g.Text("File")),
			h.P(h.Class("hint"), h.ID("file-help"), g.Textf("Up to %d MiB. It is kept here for a day.", file.MaxSize>>20)),
			h.Input(h.Type("file"), h.ID("file"), h.Name("file"), h.Required(), h.Aria("describedby", "file-help"))))
}

func (p *Page) takeFile(v *visit, ask file.Ask) error {
	retry := func(status int, title, advice string) error {
		return &deadEnd{status: status, title: title, advice: advice, label: "Choose again", path: askPath(ask)}
	}
	tooLarge := retry(http.StatusRequestEntityTooLarge, "That file is too large",
		fmt.Sprintf("Nothing was kept. A file may have up to %d MiB.", file.MaxSize>>20))
	if v.r.ContentLength > file.MaxSize+maxForm {
		return tooLarge
	}
	allowTransfer(v)
	part, err := filePart(v.r)
	if err != nil {
		return retry(http.StatusBadRequest, "No file came", "Choose a file, and then press Upload.")
	}
	_, err = p.shelf(v).Give(v.r.Context(), ask, file.Named(part.FileName(), part.Header.Get("Content-Type")), part)
	_, isPastLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isPastLimit || errors.Is(err, store.ErrTooLarge):
		return tooLarge
	case errors.Is(err, file.ErrFull):
		return &deadEnd{
			status: http.StatusInsufficientStorage, title: "There is no room for another file",
			advice: "Delete some of your files, and then open the link again.", label: "See your files", path: "/files",
		}
	case errors.Is(err, io.ErrUnexpectedEOF):
		return retry(http.StatusBadRequest, "The file did not arrive whole", "Nothing was kept.")
	case errors.Is(err, file.ErrSettled):
		return &deadEnd{status: http.StatusConflict, title: "That was answered already", advice: "This file was not kept."}
	case err != nil:
		return err
	}
	return v.goTo(askPath(ask) + "?given=1")
}

func filePart(r *http.Request) (*multipart.Part, error) {
	form, err := r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = form.NextRawPart(); err == nil && part.FileName() != "" {
			return part, nil
		}
	}
	return nil, err
}

func (p *Page) declineAsk(v *visit, ask file.Ask) error {
	err := p.shelf(v).Decline(v.r.Context(), ask)
	if errors.Is(err, file.ErrSettled) {
		return v.goTo(askPath(ask))
	}
	if err != nil {
		return err
	}
	return showDeclined(v)
}
