package secret

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"
)

// namesPerRequest is the most that GetParameters takes.
const namesPerRequest = 10

// ErrRefused marks a parameter that may not be read, although SSM works.
var ErrRefused = errors.New("SSM refuses the parameter")

// SSM returns a Reader of Parameter Store, which loads the AWS SDK only when first used.
// A Store calls it twice at once only after it has answered.
func SSM() Reader {
	var client *ssm.Client
	return func(ctx context.Context, names []string) (map[string]string, error) {
		if client == nil {
			made, err := newSSMClient(ctx)
			if err != nil {
				return nil, err
			}
			client = made
		}
		return readEach(ctx, client, slices.Collect(slices.Chunk(names, namesPerRequest)))
	}
}

// readEach reads batches at once. Any failure but a refusal is a failure of all.
func readEach(ctx context.Context, client *ssm.Client, batches [][]string) (map[string]string, error) {
	read, errs := make([]map[string]string, len(batches)), make([]error, len(batches))
	var group sync.WaitGroup
	for i, batch := range batches {
		group.Go(func() { read[i], errs[i] = readBatch(ctx, client, batch) })
	}
	group.Wait()
	values := map[string]string{}
	for i, err := range errs {
		if err != nil && !errors.Is(err, ErrRefused) {
			return nil, err
		}
		maps.Copy(values, read[i])
	}
	return values, errors.Join(errs...)
}

func readBatch(ctx context.Context, client *ssm.Client, names []string) (map[string]string, error) {
	out, err := client.GetParameters(ctx, &ssm.GetParametersInput{Names: names, WithDecryption: aws.Bool(true)})
	switch {
	case isRefusal(err):
		return nil, fmt.Errorf("%w %s: %w", ErrRefused, strings.Join(names, " or "), err)
	case err != nil:
		return nil, err
	}
	values := map[string]string{}
	for _, p := range out.Parameters {
		// A parameter may have been asked for by ARN, and with a version or label.
		for _, name := range []*string{p.Name, p.ARN} {
			values[aws.ToString(name)+aws.ToString(p.Selector)] = aws.ToString(p.Value)
		}
	}
	return values, nil
}

// isRefusal knows the answers to a name that the role may not read or decrypt, or that is malformed.
func isRefusal(err error) bool {
	var answer interface{ ErrorCode() string }
	return errors.As(err, &answer) &&
		slices.Contains([]string{"AccessDeniedException", "InvalidKeyId", "ValidationException"}, answer.ErrorCode())
}

// CreateParameter stores a secret in Parameter Store, and fails if the name is taken.
func CreateParameter(ctx context.Context, name, value, description string) error {
	client, err := newSSMClient(ctx)
	if err != nil {
		return err
	}
	_, err = client.PutParameter(ctx, &ssm.PutParameterInput{
		Name: &name, Value: &value, Type: types.ParameterTypeSecureString, Overwrite: aws.Bool(false),
		Description: &description,
	})
	return err
}

func newSSMClient(ctx context.Context) (*ssm.Client, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithRetryMaxAttempts(2))
	if err != nil {
		return nil, err
	}
	return ssm.NewFromConfig(settings), nil
}
