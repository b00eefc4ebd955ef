package amazon

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// endpoint follows AWS's settings: an address that is given, or else the region, FIPS and dual stack.
func (h Host) endpoint(ctx context.Context, service Service) (*url.URL, error) {
	region := h.settings.Region
	if region == "" {
		return nil, errors.New("no region is known; set AWS_REGION")
	}
	if given := h.givenEndpoint(ctx, service); given != "" {
		return url.Parse(given)
	}
	// The SDK's search for credentials brings STS with it, which knows these settings and each region's domain.
	wanted := sts.NewFromConfig(h.settings).Options().EndpointOptions
	isFIPS := wanted.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled
	isDual := wanted.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled
	found, err := sts.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx,
		sts.EndpointParameters{Region: &region, UseDualStack: aws.Bool(isDual && service != s3)})
	if err != nil {
		return nil, err
	}
	name := service.name
	// In GovCloud DynamoDB's usual address is FIPS.
	if isFIPS && (service == s3 || isDual || !strings.HasPrefix(region, "us-gov-")) {
		name += "-fips"
	}
	if isDual && service == s3 {
		name += ".dualstack"
	}
	return &url.URL{Scheme: "https", Host: name + strings.TrimPrefix(found.URI.Host, "sts")}, nil
}

// givenEndpoint prefers the environment to the profile, and in each the service's address to that of all.
func (h Host) givenEndpoint(ctx context.Context, service Service) string {
	if ignores, _, _ := config.GetIgnoreConfiguredEndpoints(ctx, h.settings.ConfigSources); ignores {
		return ""
	}
	for _, source := range h.settings.ConfigSources {
		if _, isProfile := source.(config.SharedConfig); isProfile && os.Getenv("AWS_ENDPOINT_URL") != "" {
			break
		}
		if names, can := source.(endpointSource); can {
			if address, isGiven, _ := names.GetServiceBaseEndpoint(ctx, service.id); isGiven {
				return address
			}
		}
	}
	return aws.ToString(h.settings.BaseEndpoint)
}

type endpointSource interface {
	GetServiceBaseEndpoint(ctx context.Context, id string) (address string, isGiven bool, err error)
}
