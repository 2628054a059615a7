//! Who may talk to the server, and what a browser may do with its answers.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// Trusted types with no policy make the browser refuse to parse any string as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    // Stricter than this, and a browser may send the page's own requests with `Origin: null`.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

pub(super) struct Guard {
    port: u16,
    /// The first segment of every path. A cookie would also go to every other port of the machine.
    token: u128,
}

impl Guard {
    pub fn new(port: u16) -> Self {
        Self { port, token: rand::random() }
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{:032x}/", self.port, self.token)
    }

    fn check(&self, request: &Request) -> Result<(), &'static str> {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        // Any other name is a site that has pointed its own DNS at this machine.
        let host = header(header::HOST).filter(|host| self.is_own(host));
        let host = host.ok_or("The explorer answers only at 127.0.0.1 and localhost, on its own port.")?;
        let same_origin = match header(header::ORIGIN) {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => matches!(*request.method(), Method::GET | Method::HEAD),
        };
        if !same_origin {
            return Err("The explorer answers only its own pages.");
        }
        // As numbers they compare in a time that does not tell how many digits were right.
        let token = request.uri().path().split('/').nth(1).and_then(|token| u128::from_str_radix(token, 16).ok());
        if token != Some(self.token) {
            return Err("Open the address that vazhe printed. It holds a token, which is new at every start.");
        }
        Ok(())
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }
}

pub(super) async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check(&request) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    let headers = HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}
