//! Which certificates an http hook trusts.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// Names a PEM file of further certificates, such as a company's own.
pub const EXTRA_CERTIFICATES: &str = "NODE_EXTRA_CA_CERTS";

/// Mozilla's, which Claude Code bundles too, and the system's.
static USUAL_ROOTS: LazyLock<Vec<Certificate<'static>>> = LazyLock::new(|| {
    let system = rustls_native_certs::load_native_certs().certs;
    let all = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().chain(&system);
    all.map(|der| Certificate::from_der(der).to_owned()).collect()
});

/// As in Claude Code, a file of `extra` certificates that cannot be read adds none.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fraction of aws-lc's time")]
pub fn config(extra: Option<&Path>) -> TlsConfig {
    let mut roots = USUAL_ROOTS.clone();
    let extra = rustls_native_certs::load_certs_from_paths(extra, None).certs;
    roots.extend(extra.iter().map(|der| Certificate::from_der(der).to_owned()));
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::from(roots))
        .build()
}
