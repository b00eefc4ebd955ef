package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/secret"
	"specgate/internal/base/text"
	"specgate/internal/reply/redact"
)

const (
	// answerTime is long enough for a model on a laptop's processor.
	answerTime = 5 * time.Minute
	maxAnswer  = 8 << 20
	maxRetries = 3
)

// Model is an endpoint that speaks OpenAI's Chat Completions.
type Model struct {
	name, url string
	key       secret.Value
}

// NewModel takes the endpoint's base URL. Name and key may be empty, as a local server with one model allows.
func NewModel(endpoint, name string, key secret.Value) (*Model, error) {
	base := text.WebURL(endpoint)
	if base == nil || base.User != nil {
		return nil, errors.New("must be a full URL with no password, such as http://127.0.0.1:11434/v1")
	}
	const route = "/chat/completions"
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), route) + route
	return &Model{name: name, url: base.String(), key: key}, nil
}

type chatRequest struct {
	Model    string            `json:"model,omitempty"`
	Messages []*jsontree.Value `json:"messages"`
	Tools    []chatTool        `json:"tools"`
}

type chatTool struct {
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

func newMessage(role, content string) *jsontree.Value {
	return jsontree.NewObject().Add("role", jsontree.NewString(role)).Add("content", jsontree.NewString(content))
}

// reply returns the model's next message whole, since some endpoints want their own fields sent back.
func (m *Model) reply(ctx context.Context, messages []*jsontree.Value, tools []chatTool) (*jsontree.Value, error) {
	request, err := json.Marshal(chatRequest{m.name, messages, tools})
	if err != nil {
		return nil, err
	}
	redactor := redact.New(nil, nil).With(m.key.Reveal())
	for retries := 0; ; retries++ {
		status, body, err := m.post(ctx, request)
		if err != nil {
			return nil, fmt.Errorf("the model's endpoint failed: %s", redactor.Prose(err.Error()))
		}
		answer, _ := jsontree.Parse(body)
		choices := answer.Get("choices").Items()
		if status == http.StatusOK && len(choices) > 0 && choices[0].Get("message") != nil {
			return choices[0].Get("message"), nil
		}
		busy := status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
		if !busy || retries == maxRetries {
			return nil, fmt.Errorf("the model's endpoint answered %d with no completion; "+
				"check --endpoint, --model and OPENAI_API_KEY: %s", status, text.Plain(redactor.Prose(string(body)), 300))
		}
		select {
		case <-time.After(time.Second << retries):
		case <-ctx.Done():
		}
	}
}

func (m *Model) post(ctx context.Context, request []byte) (status int, body []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url, bytes.NewReader(request))
	if err != nil {
		return 0, nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if m.key.IsSet() {
		req.Header.Set("Authorization", "Bearer "+m.key.Reveal())
	}
	// The key and the questions go only where the operator said.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	resp, err := (&http.Client{Timeout: answerTime, CheckRedirect: stay}).Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	body, err = io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	return resp.StatusCode, body, err
}
