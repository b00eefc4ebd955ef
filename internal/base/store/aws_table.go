package store

// DynamoDB keeps an expired item for days, so every condition checks the expiry. The answer to a write may be lost,
// and it is then sent again; a version is the id of one write, so that the write can know itself.

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"specgate/internal/base/amazon"
)

// The conditions of a write. An item that never expires has no "expires".
const (
	ifAbsent  = "revision = :next OR attribute_not_exists(revision) OR expires <= :now"
	ifCurrent = "revision = :next OR revision = :previous AND (attribute_not_exists(expires) OR expires > :now)"
)

// tallyLife is how long an unused tally is kept.
const tallyLife = 8 * 24 * time.Hour

const errUnsettled reason = "the answer to a write was lost, and whether it was made is unknown"

// attribute holds one of a text, a number and bytes, as DynamoDB spells them.
type attribute struct {
	S string `json:",omitzero"`
	N string `json:",omitzero"`
	B []byte `json:",omitzero"`
}

type item = map[string]attribute

func text(s string) attribute { return attribute{S: s} }

func number(n int64) attribute { return attribute{N: strconv.FormatInt(n, 10)} }

func numberIn(it item, name string) int64 {
	n, _ := strconv.ParseInt(it[name].N, 10, 64) // a wrong expiry breaks the seal
	return n
}

func (p place) item() item { return item{"shelf": text(p.shelf), "id": text(p.id)} }

func (c *cloud) itemOf(r row) item {
	it := r.item()
	it["revision"], it["fileBytes"] = text(r.version), number(r.fileBytes)
	it["sealed"] = attribute{B: r.sealed}
	if r.expires != 0 {
		// DynamoDB removes by seconds, and never what expired over five years ago.
		it["expires"], it["removeAt"] = number(r.expires), number(max(r.expiry().Unix(), c.now().Unix())+1)
	}
	return it
}

func rowOf(it item) row {
	return row{
		place: place{it["shelf"].S, it["id"].S}, version: it["revision"].S, sealed: it["sealed"].B,
		expires: numberIn(it, "expires"), fileBytes: numberIn(it, "fileBytes"),
	}
}

// tableRequest and tableAnswer have the fields of DynamoDB's operations that are used here.
type tableRequest struct {
	TableName                                               string
	Key, Item, ExclusiveStartKey, ExpressionAttributeValues item   `json:",omitzero"`
	ConditionExpression, KeyConditionExpression             string `json:",omitzero"`
	UpdateExpression, ReturnValues                          string `json:",omitzero"`
	ConsistentRead                                          bool   `json:",omitzero"`
}

type tableAnswer struct {
	Item, Attributes, LastEvaluatedKey item
	Items                              []item
}

// ask makes one request of DynamoDB, with its retries.
func (c *cloud) ask(ctx context.Context, operation string, request tableRequest) (answer tableAnswer, err error) {
	client, err := c.connect()
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, rowPatience)
	defer cancel()
	request.TableName = c.table
	err = client.dynamo.Ask(ctx, operation, request, &answer)
	return answer, err
}

func (c *cloud) get(ctx context.Context, at place) (row, error) {
	out, err := c.ask(ctx, "GetItem", tableRequest{Key: at.item(), ConsistentRead: true})
	if err != nil {
		return row{}, err
	}
	return rowOf(out.Item), nil
}

func (c *cloud) swap(ctx context.Context, next row, previous string) error {
	condition, values := ifAbsent, item{":next": text(next.version), ":now": number(c.now().UnixMilli())}
	if previous != "" {
		condition, values[":previous"] = ifCurrent, text(previous)
	}
	_, err := c.ask(ctx, "PutItem",
		tableRequest{Item: c.itemOf(next), ConditionExpression: condition, ExpressionAttributeValues: values})
	if failure, wasSent := errors.AsType[*amazon.Error](err); !wasSent || !failure.MayBeDone {
		if amazon.Code(err) == "ConditionalCheckFailedException" {
			return ErrConflict
		}
		return err
	}
	if stored, _ := c.get(ctx, next.place); stored.version == next.version {
		return nil
	}
	// Another write may have replaced this one. To call that a conflict would have the change made twice.
	return fmt.Errorf("%w: %w", errUnsettled, err)
}

// remove swaps in a row that has expired, since a deletion leaves nothing by which to know itself.
func (c *cloud) remove(ctx context.Context, at place, version string) error {
	if version != "" {
		return c.swap(ctx, row{place: at, version: rand.Text(), expires: 1, sealed: []byte{format}}, version)
	}
	_, err := c.ask(ctx, "DeleteItem", tableRequest{Key: at.item()})
	return err
}

func (c *cloud) list(ctx context.Context, shelf string) ([]row, error) {
	query := tableRequest{
		KeyConditionExpression: "shelf = :shelf", ExpressionAttributeValues: item{":shelf": text(shelf)},
		ConsistentRead: true,
	}
	var rows []row
	for {
		out, err := c.ask(ctx, "Query", query)
		if err != nil {
			return nil, err
		}
		for _, it := range out.Items {
			rows = append(rows, rowOf(it))
		}
		if len(out.LastEvaluatedKey) == 0 {
			return rows, nil
		}
		query.ExclusiveStartKey = out.LastEvaluatedKey
	}
}

func (c *cloud) addTally(ctx context.Context, shelf string, more usage) (usage, error) {
	return c.updateTally(ctx, shelf, "SET removeAt = :removeAt ADD usedBlocks :blocks, fileBytes :fileBytes", more)
}

func (c *cloud) setTally(ctx context.Context, shelf string, to usage) error {
	_, err := c.updateTally(ctx, shelf, "SET removeAt = :removeAt, usedBlocks = :blocks, fileBytes = :fileBytes", to)
	return err
}

func (c *cloud) updateTally(ctx context.Context, shelf, expression string, u usage) (usage, error) {
	out, err := c.ask(ctx, "UpdateItem", tableRequest{
		Key: place{"tally/" + shelf, "tally"}.item(), UpdateExpression: expression, ReturnValues: "ALL_NEW",
		ExpressionAttributeValues: item{
			":blocks": number(u.blocks), ":fileBytes": number(u.fileBytes),
			":removeAt": number(c.now().Add(tallyLife).Unix()),
		},
	})
	if err != nil {
		return usage{}, err
	}
	return usage{numberIn(out.Attributes, "usedBlocks"), numberIn(out.Attributes, "fileBytes")}, nil
}
