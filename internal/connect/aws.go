package connect

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"

	"github.com/eksfix/eksfix/internal/awsapi"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/state"
)

// Permissions are those that connecting itself uses.
var Permissions = append(state.IAM("eks:DescribeCluster", "eks:ListClusters", "sts:GetCallerIdentity"), state.RBAC("", "namespaces", "get")...)

// AWS proves the identity on the first call, and gives every caller the same answer.
func (c *Connection) AWS(ctx context.Context) (*state.AWS, error) {
	c.awsOnce.Do(func() {
		if c.aws, c.awsErr = c.connectAWS(ctx); c.awsErr != nil {
			c.awsErr = state.Explain(c.awsErr)
		}
	})
	return c.aws, c.awsErr
}

func (c *Connection) connectAWS(ctx context.Context) (*state.AWS, error) {
	switch {
	case c.eks.disabled:
		return nil, state.Skip("--no-aws was given")
	case !c.eks.recognised && !c.eks.asked:
		return nil, state.Skip("the context is not an EKS cluster (if it is, pass --eks-cluster)")
	}
	// Started now, the probe of the API server has its answer by the time that it is needed.
	go func(ctx context.Context) { _, _ = c.Kube(ctx) }(ctx)
	ctx, cancel := context.WithTimeout(ctx, c.requestTimeout())
	defer cancel()
	config, err := c.loadAWSConfig(ctx)
	if err != nil {
		return nil, err
	}
	access := &state.AWS{Config: config}
	if c.eks.name == "" && !c.eks.recognised {
		access.NoCluster = state.Skip("no EKS cluster is named (pass --eks-cluster)")
		_, err := c.callerAccount(ctx, config)
		return access, err
	}

	cluster, err := c.describeCluster(ctx, eks.NewFromConfig(config))
	if awsapi.NotFound(err) || awsapi.Denied(err) {
		return c.withoutCluster(ctx, access, err)
	}
	if err != nil {
		return nil, err
	}
	parsed, _ := arn.Parse(aws.ToString(cluster.Arn))
	c.learn(state.Cluster{EKSName: aws.ToString(cluster.Name), Region: config.Region, Account: parsed.AccountID})
	if access.Cluster, access.Proven = cluster, c.config != nil; access.Proven && !c.is(cluster) {
		return nil, fmt.Errorf("EKS cluster %s in account %s, %s, is not the cluster of context %s: neither its endpoint nor its certificate authority matches. %s",
			aws.ToString(cluster.Name), parsed.AccountID, config.Region, c.cluster.Context, chooseAccount)
	}
	return access, nil
}

const chooseAccount = "Pass the right --profile, --region or --eks-cluster, or else --no-aws"

func (c *Connection) loadAWSConfig(ctx context.Context) (aws.Config, error) {
	config, err := awsconfig.LoadDefaultConfig(ctx,
		awsconfig.WithRegion(c.eks.region), awsconfig.WithSharedConfigProfile(c.eks.profile), awsconfig.WithLogger(logging.Nop{}),
		awsconfig.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(c.requestTimeout())),
		awsconfig.WithRetryer(func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) {
				o.MaxAttempts, o.MaxBackoff, o.RateLimiter = 5, 2*time.Second, ratelimit.None
			})
		}))
	if err != nil {
		return config, fmt.Errorf("cannot load the AWS configuration: %s. Pass another --profile, or --no-aws", text.Clean(err.Error()))
	}
	if config.Region == "" {
		return config, errors.New("neither the kubeconfig nor the AWS configuration names a region. Pass --region")
	}
	c.learn(state.Cluster{Region: config.Region})
	if _, err := config.Credentials.Retrieve(ctx); err != nil {
		return config, fmt.Errorf("no usable AWS credentials. Log in (aws sso login, for example), or pass --profile or --no-aws (%s)", text.Redact(err.Error()))
	}
	return config, nil
}

// describeCluster finds the cluster by its endpoint if nothing gave its name.
func (c *Connection) describeCluster(ctx context.Context, client *eks.Client) (*ekstypes.Cluster, error) {
	names := []string{c.eks.name}
	if c.eks.name == "" {
		var err error
		names, err = awsapi.All(ctx, eks.NewListClustersPaginator(client, &eks.ListClustersInput{}), func(page *eks.ListClustersOutput) []string { return page.Clusters })
		if err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		described, err := client.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
		if err != nil && c.eks.name != "" {
			return nil, err
		}
		if err == nil && described.Cluster != nil && (c.eks.name != "" || c.is(described.Cluster)) {
			return described.Cluster, nil
		}
	}
	return nil, fmt.Errorf("no EKS cluster that these AWS credentials can see has the endpoint %s. %s", c.cluster.Server, chooseAccount)
}

// withoutCluster lets the account-wide checks run for a cluster that is gone or
// may not be described, unless the credentials may be for another account.
func (c *Connection) withoutCluster(ctx context.Context, access *state.AWS, describeErr error) (*state.AWS, error) {
	account, err := c.callerAccount(ctx, access.Config)
	if err != nil {
		return nil, err
	}
	if c.eks.account != "" && c.eks.account != account {
		return nil, fmt.Errorf("the AWS credentials are for account %s, but the kubeconfig's cluster is in %s. %s", account, c.eks.account, chooseAccount)
	}
	if awsapi.Denied(describeErr) {
		if access.NoCluster = state.Explain(describeErr); c.config != nil && c.eks.account == "" {
			return nil, describeErr
		}
		return access, nil
	}
	missing := fmt.Sprintf("account %s has no EKS cluster %s in %s", account, c.eks.name, access.Config.Region)
	if _, err := c.Kube(ctx); err == nil {
		return nil, fmt.Errorf("%s, yet the context's cluster is running. %s", missing, chooseAccount)
	}
	access.NoCluster = &state.Failure{Message: missing + ". A rollback may have deleted it; if not, check --profile and --region"}
	return access, nil
}

func (c *Connection) callerAccount(ctx context.Context, config aws.Config) (string, error) {
	caller, err := sts.NewFromConfig(config).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", err
	}
	c.learn(state.Cluster{Account: aws.ToString(caller.Account)})
	return aws.ToString(caller.Account), nil
}

// is matches by certificate authority, which also holds behind a tunnel, or by endpoint.
func (c *Connection) is(cluster *ekstypes.Cluster) bool {
	if cluster.CertificateAuthority != nil {
		authority, _ := base64.StdEncoding.DecodeString(aws.ToString(cluster.CertificateAuthority.Data))
		theirs, _ := pem.Decode(authority)
		ours, _ := pem.Decode(c.authority())
		if theirs != nil && ours != nil && bytes.Equal(theirs.Bytes, ours.Bytes) {
			return true
		}
	}
	return cluster.Endpoint != nil && addressOf(*cluster.Endpoint) == addressOf(c.config.Host)
}

func (c *Connection) learn(found state.Cluster) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cluster.EKSName = cmp.Or(found.EKSName, c.cluster.EKSName)
	c.cluster.Region = cmp.Or(found.Region, c.cluster.Region)
	c.cluster.Account = cmp.Or(found.Account, c.cluster.Account)
}
