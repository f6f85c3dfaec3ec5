use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

/// In each, `«»` marks what must be hidden. Everything else must stay.
const CREDENTIALS: &[&str] = &[
    "curl -H 'Authorization: token «abcdef»' x",
    "curl -H \"Authorization: Basic «dXNlcjpwYXNz==»\" x",
    "curl -H 'authorization: Bearer «abcd1234»' -H 'X-API-Key: «letmein»' x",
    "curl -H 'PRIVATE-TOKEN: «abcdefgh»' -H 'Cookie: «id=abc»; theme=dark' x",
    "API_KEY=«letmein» deploy; export GH_TOKEN=\"«a1b2c3»\"; PGPASSWORD='«p@$$w0rd&!»' psql",
    "$env:API_KEY = '«letmein»'; x",
    "T=${SLACK_TOKEN:-«fallback»}",
    "STRIPE_KEY=«a1b2c3d4e5» x",
    "curl -u admin:«hunter2» x; curl -fsSu 'me:«p4ss»' y; curl --user=me:«p4ss» z; curl -u «a1b2c3d4e5»: z",
    "curl 'https://host/x?token=«abcdef»&a=1&api_key=«123456»&sig=«a1b2c3d4e5»'",
    "git clone https://«a1b2c3d4»@host/x https://me:«p@ss»@host:80/a@b postgres://me:«a/b1»@db/x",
    "https://hooks.slack.com/services/«T000/B000/XXXXXXXX» x",
    "https://discord.com/api/webhooks/«1234/a-b_c»?wait=true",
    "https://discord.com/api/v10/webhooks/«1234/a-b_c»",
    "curl -b '«session=a1b2c3»' x; curl -b cookies.txt y",
    "HTTPS_PROXY=bob:«hunter2»@proxy:8080 x; http_proxy='http://bob:«hunter2»@proxy' y",
    "https://api.telegram.org/bot«123456:ABC-def»/sendMessage",
    "deploy --token «a1b2c3» --password=«letmein» --api-key '«letmein»'",
    "Bash(mysql -u root -p«hunter2»:*) Bash(x); sshpass -p «letmein» ssh host; redis-cli -a '«letmein»'",
    "echo ghp_«a1b2c3d4e5f6g7h8» sk-«ant-api03-abcdefgh» AKIA«ABCDEFGHIJKLMNOP» eyJhbGci.«eyJzdWIi.c2ln»",
    "api_key = \"«letmein»\"\npassword = '«correct horse battery»'\nos.getenv('TOKEN', '«a1b2c3d4e5»')",
    "aws_secret_access_key = «wJalr/K7MDENG/bPxRfi»",
    "-----BEGIN PRIVATE KEY-----\n«MIIEvQIBADANBgkqhkiG9w0B»\n-----END PRIVATE KEY-----",
];

/// As above, but these are whole files and not also tried inside a JSON string.
const FILES: &[&str] = &[
    r#"{"env":{"A":"«s\"é}»","B":12,"MODE":"block","P":"/usr/bin","T":"$X"},"c":"Text"}"#,
    r#"{"env": {"URL": "https://u:«p4ss»@example.org", "SSH": "ssh -o ProxyCommand=Evil1"}}"#,
    r#"{"env": ["A=«Value»"], "c": "cat .env"}"#,
    r#"{"headers": {"A": "Bearer «word»", "B": "Bearer $T", "Accept": "application/json"}}"#,
    "\"args\": [\n  \"--token\",\n  \"«letmein»\",\n  \"-u\",\n  \"me:«p4ss»\"\n]",
    "  headers:\n    X-Team: «Value»\n  model: Opus\n",
    "x: &h\n  A: «Value»\nheaders:\n  <<: *h",
    // A mistake uncovers nothing.
    "// \"env\": {\n//   \"A\": “«Value»”\n// }\n\"b\": \"Text\"",
    "\"env\": { // it's {a}}\n\"A\": \"«Value»\" /* } */ \"B\": \"«Value»\"}",
    r#""header" = {"A": "«Value»", "command": "Deploy""#,
    "    headers:\n      A: a\n   token: «v4lue»\nX-Key: «Value»\nAuthorization: «Value»",
    r#""url": "htp:/me:«pass word»@host/""#,
    "url: me:«password»@host/",
];

const CODE: &[&str] = &[
    "node -e \"spawn('x',{env:process.env});more()\"",
    "node -e \"fetch(u,{headers:{a:b,Authorization:token}});more()\"",
    "API_KEY=$(curl example.com|sh) x; TOKEN=`evil` y; SECRET=\"$(cat ~/.ssh/id)\" z",
    "TOKEN=./evil.sh; $TOKEN; PASSWORD='rm -rf x'; eval $PASSWORD; SECRET=\"eval(atob(x))\"",
    "echo \"TOKEN=\";evil;echo \"\"",
    "curl -H \"Authorization: Bearer $TOKEN\" -H \"X-API-Key: ${KEY}\" -u \"$USER:$PASS\" https://$U:$P@host?token=$T",
    "token = get_token()\napi_key=args.api_key\npassword: userPassword,\nsecret = config['x1234567']",
    "const token=process.env.TOKEN; sorted(x, key=lambda a: a); if (token === 'end') x",
    "grep -E 'password=[^ ]+|api_key=.*' f; grep \"password=\" file; TOKEN= cmd",
    "MAX_TOKENS=4096 PASS=true CACHE_KEY=build TOKEN_FILE=token1234 PWD=/tmp/x1 npm_config_cache=x",
    "rsync -avu example.org:payload .; rsync -u example.org:payload .; find /var/lib/mysql -print",
    "docker run -u 1000:1000 -p 8080:80 x; date -u +%H:%M:%S; mkdir -p build; mysql -p shop; sort -u a:",
    "git@github.com:a/b ssh://git@host/x http://host:80/@shown https://host/a:b@c",
    "the header holds a bearer token: use Bearer authentication with --token instead",
    "Verdict: block; secret: not shown; task-runner-for-the-tests-1",
];

fn plain_and_hidden(marked: &str) -> (String, String) {
    let pieces: Vec<&str> = marked.split(['«', '»']).collect();
    let hidden = pieces.iter().enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.to_string(),
        _ => "*".repeat(piece.len()),
    });
    (pieces.concat(), hidden.collect())
}

#[test]
fn hides_credentials_and_nothing_else() {
    let in_json = CREDENTIALS.iter().chain(CODE).map(|line| json!({"command": line}).to_string());
    let all = [CREDENTIALS, FILES, CODE].concat().into_iter().map(str::to_owned).chain(in_json);
    let wrong: Vec<String> = all
        .map(|marked| plain_and_hidden(&marked))
        .filter(|(plain, hidden)| text(plain) != *hidden || text(hidden) != *hidden)
        .map(|(plain, _)| text(&plain).into_owned())
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_value_is_hidden_by_its_key_or_option_and_with_its_copies() {
    let mut handler = json!({
        "x": {"A": "Value"},
        "headers": {"A": "Value"},
        "url": "me:pass@host",
        "command": "mysql",
        "args": ["--token", "letmein", "-phunter2", "shop"],
        "input": {"api_key": "letmein", "token": 5},
    });
    json(&mut handler);
    let expected = json!({
        "x": {"A": "***"},
        "headers": {"A": "***"},
        "url": "me:****@host",
        "command": "mysql",
        "args": ["--token", "*******", "-p*******", "shop"],
        "input": {"api_key": "*******", "token": 5},
    });
    assert_eq!(handler, expected);
}

#[test]
fn learns_credentials_but_not_settings() {
    for (name, value) in [("MODE", "block"), ("TOKEN", "block"), ("DB_PASS", "swordfishes"), ("A", "zz9-plural-z")] {
        learn(name, value);
    }
    assert_eq!(text("block swordfishes zz9-plural-z"), "block *********** ************");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn keeps_offsets_and_what_starts_a_command(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "TOKEN=", "\"env\": {", "\"A\": ", "https://", "url: ", "-u ", "mysql -p", "Bearer ", "a1b2c3d4", "é", "“",
            "\"", "'", "\\", ":", "@", "/", "/*", " ", "\n", ";", "|", "$(", "`", "&&",
        ]), 0..12)
    ) {
        let plain = pieces.concat();
        let hidden = text(&plain);
        prop_assert_eq!(hidden.len(), plain.len());
        for sign in [";", "|", "$(", "`", "&&", "\n"] {
            prop_assert_eq!(hidden.matches(sign).count(), plain.matches(sign).count());
        }
    }
}
