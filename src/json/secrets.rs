//! Forwards to `redact` until the callers have moved.

pub const MASK: &str = "***";

pub fn mask_secrets(text: &str) -> String {
    crate::redact::text(text).into_owned()
}

pub fn mask_url(url: &str) -> String {
    mask_secrets(&format!("url: {url}")).split_off(5)
}

pub fn redact(mut value: serde_json::Value) -> serde_json::Value {
    crate::redact::json(&mut value);
    value
}
