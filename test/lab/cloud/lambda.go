package cloud

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	quotatypes "github.com/aws/aws-sdk-go-v2/service/servicequotas/types"
	"github.com/aws/smithy-go/encoding/cbor"
)

// lambdaState is what the front adds to moto's Lambda.
type lambdaState struct {
	limit    int32
	reserved map[string]int32
	// throttles are counted by function, and for the account under "".
	throttles map[string]float64
	requests  []quotatypes.RequestedServiceQuotaChange
}

// How CDK describes its kubectl provider's two functions.
const (
	KubectlHandler    = "onEvent handler for EKS kubectl resource provider"
	ProviderFramework = "AWS CDK resource provider framework - onEvent (Demo/@aws-cdk--aws-eks.KubectlProvider/Provider)"
)

// Canary is in every function's environment, and in every chart resource's values.
const Canary = "canary-aws-9f3a7c"

// SetLambdaLimit sets the account's concurrency, and the throttles that CloudWatch shows.
func (a *Account) SetLambdaLimit(limit int32, throttles map[string]float64) {
	a.locked(func() { a.limit, a.throttles = limit, throttles })
}

// QuotaRequests returns the values that were asked for.
func (a *Account) QuotaRequests() (asked []float64) {
	a.locked(func() {
		for _, request := range a.requests {
			asked = append(asked, *request.DesiredValue)
		}
	})
	return asked
}

// AddFunction makes a Lambda function.
func (a *Account) AddFunction(ctx context.Context, name, description string) error {
	role, err := iam.NewFromConfig(a.moto).CreateRole(ctx, &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: new("{}")})
	if err != nil {
		return err
	}
	var code bytes.Buffer
	if err := zip.NewWriter(&code).Close(); err != nil {
		return err
	}
	_, err = lambda.NewFromConfig(a.moto).CreateFunction(ctx, &lambda.CreateFunctionInput{
		FunctionName: &name, Description: &description, Role: role.Role.Arn, Runtime: lambdatypes.RuntimePython312, Handler: new("index.handler"),
		Code: &lambdatypes.FunctionCode{ZipFile: code.Bytes()}, Environment: &lambdatypes.Environment{Variables: map[string]string{"TOKEN": Canary}},
	})
	return err
}

func (a *Account) unreserved() int32 {
	left := a.limit
	for _, amount := range a.reserved {
		left -= amount
	}
	return left
}

var lambdaOperations = map[string]operation{
	"lambda:GetAccountSettings": func(a *Account, _ *call) (any, error) {
		return lambda.GetAccountSettingsOutput{AccountLimit: &lambdatypes.AccountLimit{ConcurrentExecutions: a.limit, UnreservedConcurrentExecutions: new(a.unreserved())}}, nil
	},
	"lambda:ListFunctions": func(a *Account, c *call) (any, error) {
		out, err := lambda.NewFromConfig(a.moto).ListFunctions(c.ctx, &lambda.ListFunctionsInput{})
		if err == nil {
			out.Functions, out.NextMarker = page(a, out.Functions, c.get("Marker"))
		}
		return out, err
	},
	"lambda:PutFunctionConcurrency": putConcurrency,
	"lambda:DeleteFunctionConcurrency": func(a *Account, c *call) (any, error) {
		delete(a.reserved, c.get("name"))
		return lambda.NewFromConfig(a.moto).DeleteFunctionConcurrency(c.ctx, &lambda.DeleteFunctionConcurrencyInput{FunctionName: new(c.get("name"))})
	},
	"cloudwatch:GetMetricStatistics":            getThrottles,
	"servicequotas:RequestServiceQuotaIncrease": requestQuota,
	"servicequotas:ListRequestedServiceQuotaChangeHistoryByQuota": func(a *Account, c *call) (any, error) {
		var input struct{ NextToken string }
		err := json.Unmarshal(c.body, &input)
		requests, token := page(a, a.requests, input.NextToken)
		return servicequotas.ListRequestedServiceQuotaChangeHistoryByQuotaOutput{RequestedQuotas: requests, NextToken: token}, err
	},
}

func putConcurrency(a *Account, c *call) (any, error) {
	input := lambda.PutFunctionConcurrencyInput{FunctionName: new(c.get("name"))}
	if err := json.Unmarshal(c.body, &input); err != nil {
		return nil, err
	}
	amount := *input.ReservedConcurrentExecutions
	if floor := min(a.limit, 100); a.unreserved()+a.reserved[c.get("name")]-amount < floor {
		return nil, refuse("InvalidParameterValueException",
			"Specified ReservedConcurrentExecutions for function decreases account's UnreservedConcurrentExecution below its minimum value of [%d].", floor)
	}
	a.reserved = maps.Collect(maps.All(a.reserved))
	a.reserved[c.get("name")] = amount
	return lambda.NewFromConfig(a.moto).PutFunctionConcurrency(c.ctx, &input)
}

func getThrottles(a *Account, c *call) (any, error) {
	decoded, err := cbor.Decode(c.body)
	input, _ := decoded.(cbor.Map)
	var function cbor.String
	dimensions, _ := input["Dimensions"].(cbor.List)
	for _, item := range dimensions {
		if dimension, _ := item.(cbor.Map); dimension["Name"] == cbor.String("FunctionName") {
			function, _ = dimension["Value"].(cbor.String)
		}
	}
	points := cbor.List{}
	if sum := a.throttles[string(function)]; sum > 0 && input["Namespace"] == cbor.String("AWS/Lambda") && input["MetricName"] == cbor.String("Throttles") {
		at := &cbor.Tag{ID: 1, Value: cbor.Float64(time.Now().Add(-10 * time.Minute).Unix())}
		points = append(points, cbor.Map{"Timestamp": at, "Sum": cbor.Float64(sum)})
	}
	return cbor.Map{"Datapoints": points}, err
}

func requestQuota(a *Account, c *call) (any, error) {
	var input servicequotas.RequestServiceQuotaIncreaseInput
	switch err := json.Unmarshal(c.body, &input); {
	case err != nil:
		return nil, err
	case *input.ServiceCode != "lambda" || *input.QuotaCode != "L-B99A9384":
		return nil, refuse("NoSuchResourceException", "The specified quota does not exist.")
	case *input.DesiredValue <= float64(max(a.limit, 1000)):
		return nil, refuse("IllegalArgumentException", "You must provide a quota value greater than the default quota value of 1000.0")
	case len(a.requests) > 0:
		return nil, refuse("ResourceAlreadyExistsException", "Only one open service quota increase request is allowed per quota.")
	}
	request := quotatypes.RequestedServiceQuotaChange{Id: new(rand.Text()), DesiredValue: input.DesiredValue, Status: quotatypes.RequestStatusCaseOpened, Created: new(time.Now())}
	a.requests = append(a.requests, request)
	return servicequotas.RequestServiceQuotaIncreaseOutput{RequestedQuota: &request}, nil
}

// CloseQuotaRequests forgets the requests, so that another can be filed.
func (a *Account) CloseQuotaRequests() { a.locked(func() { a.requests = nil }) }
