package connect

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/eksfix/eksfix/internal/helmrecord"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/state"
)

// defaultRequestTimeout lets a silent server be reported within 15 seconds.
const defaultRequestTimeout = 12 * time.Second

func (c *Connection) requestTimeout() time.Duration {
	if c.config == nil {
		return defaultRequestTimeout
	}
	return cmp.Or(c.config.Timeout, defaultRequestTimeout)
}

// Kube connects on the first call, and gives every caller the same answer.
func (c *Connection) Kube(ctx context.Context) (*state.Kube, error) {
	c.dialOnce.Do(func() {
		if c.config == nil {
			return
		}
		if c.kube, c.dialErr = c.dial(ctx); c.dialErr != nil {
			c.dialErr = c.explainDial(c.dialErr)
		}
	})
	return c.kube, c.dialErr
}

func (c *Connection) dial(ctx context.Context) (*state.Kube, error) {
	config := rest.CopyConfig(c.config)
	config.UserAgent = helmrecord.FieldManager
	config.Timeout = c.requestTimeout()
	config.WarningHandler = rest.NoWarnings{}
	// Readers bound their own concurrency, and client-go obeys a 429. Its rate limit would only add seconds.
	config.QPS = -1
	config.Wrap(c.clock.watch)

	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	kube := &state.Kube{Config: config}
	var typedErr, metadataErr, dynamicErr error
	kube.Typed, typedErr = kubernetes.NewForConfigAndClient(config, client)
	kube.Metadata, metadataErr = metadata.NewForConfigAndClient(config, client)
	kube.Dynamic, dynamicErr = dynamic.NewForConfigAndClient(config, client)
	if err := cmp.Or(typedErr, metadataErr, dynamicErr); err != nil {
		return nil, err
	}

	// A credential helper ignores the context, so the probe is left behind if it hangs.
	ctx, cancel := context.WithTimeout(ctx, config.Timeout)
	defer cancel()
	answer := make(chan error, 1)
	go func() { answer <- kube.Typed.Discovery().RESTClient().Get().AbsPath("/version").Do(ctx).Error() }()
	select {
	case err = <-answer:
	case <-ctx.Done():
		err = ctx.Err()
	}
	// A refusal is an answer too; each read will say what it lacks.
	if err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	return kube, nil
}

func (c *Connection) explainDial(err error) error {
	where := "the API server at " + c.cluster.Server
	if c.cluster.Context != "" {
		where += fmt.Sprintf(" (context %s)", c.cluster.Context)
	}
	detail := text.Truncate(text.Clean(err.Error()), 300)
	timeout, _ := errors.AsType[net.Error](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	var message string
	switch {
	case errors.Is(err, context.Canceled):
		return state.Explain(err)
	case apierrors.IsUnauthorized(err):
		message = where + " rejected your credentials, which may have expired. Log in again (aws sso login, for example), then retry"
	case strings.Contains(detail, "getting credentials") && c.config.ExecProvider != nil:
		message = fmt.Sprintf("the kubeconfig's credential helper, %s, failed; your login may have expired. Log in again, then retry (%s)", c.config.ExecProvider.Command, detail)
	case timeout != nil && timeout.Timeout():
		message = fmt.Sprintf("%s did not answer within %s. A private endpoint needs your VPN or tunnel; for a slow link or login, raise --request-timeout",
			where, c.requestTimeout())
	case untrusted:
		message = fmt.Sprintf("%s has a certificate that the kubeconfig does not trust. If the cluster was recreated, run aws eks update-kubeconfig (%s)", where, detail)
	default:
		message = fmt.Sprintf("cannot reach %s. Check the context, and your VPN or tunnel (%s)", where, detail)
	}
	return &state.Failure{Message: message, Unreachable: true}
}

// serverClock follows the Date header, so that a laptop with the wrong time cannot make live work look abandoned.
type serverClock struct{ offset atomic.Pointer[time.Duration] }

func (c *serverClock) now() time.Time {
	if offset := c.offset.Load(); offset != nil {
		return time.Now().Add(*offset).UTC()
	}
	return time.Now().UTC()
}

func (c *serverClock) watch(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err == nil {
			if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
				c.offset.Store(new(time.Until(date)))
			}
		}
		return response, err
	})
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }
