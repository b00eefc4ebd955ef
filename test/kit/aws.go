package kit

import (
	"os"
	"testing"
)

// UseAWSAt sends all that the AWS SDK asks during a test to an endpoint, and lets it find no real account.
func UseAWSAt(t testing.TB, endpoint string) {
	for variable, value := range map[string]string{
		"ENDPOINT_URL": endpoint, "REGION": "us-east-1", "ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test",
		"EC2_METADATA_DISABLED": "true", "CONFIG_FILE": os.DevNull, "SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv("AWS_"+variable, value)
	}
}
