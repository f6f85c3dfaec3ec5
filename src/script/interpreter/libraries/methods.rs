//! Methods of values. Python's and JavaScript's names do not clash, so one table serves both.

use crate::script::domain::{Abstract, ObjectBuilder, Shape};
use crate::script::facts::{GapReason, Stream, Taint};
use crate::script::interpreter::effects::Table;
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Language;

/// Methods of texts, lists and dictionaries. On a value from a package they are taken to be those too.
static DATA_METHODS: Table<()> = Table::new(&[(
    (),
    "split rsplit splitlines partition rpartition join replace replaceAll upper title capitalize swapcase center ljust \
     rjust zfill expandtabs translate remove{prefix,suffix} is{digit,alpha,alnum,space,upper,lower,numeric,ascii} \
     is{decimal,identifier,printable,title} count find rfind index rindex format format_map slice prefix items keys \
     values entries pop popitem sort reverse union intersection difference is{subset,superset,disjoint} discard \
     toUpperCase toLocale{Lower,Upper}Case substring substr charAt charCodeAt codePointAt at pad{Start,End} repeat \
     concat normalize localeCompare lastIndexOf matchAll map flatMap flat filter forEach reduce findIndex findLast \
     findLastIndex shift splice fill toSorted toReversed toFixed toPrecision valueOf",
)]);

/// Other methods of what the harmless functions of the libraries give. One that is in neither table may do anything.
static LIBRARY_METHODS: Table<()> = Table::new(&[(
    (),
    "update setdefault remove clear set delete next popleft appendleft most_common bit_length hex digest hexdigest \
     group groups groupdict span start end findall finditer sub subn ratio \
     read readline readlines seek tell write writelines writerow writerows writeheader flush close fileno isatty \
     getvalue json stat lstat glob rglob iterdir relative_to is_{relative_to,absolute,symlink} samefile with_stem \
     as_uri is{File,Directory,SymbolicLink} __truediv__ \
     isoformat strftime timestamp total_seconds date time weekday astimezone toISOString toJSON \
     toLocale{,Date,Time}String to{Date,Time,UTC}String getTime getTimezoneOffset \
     {get,set}{,UTC}{FullYear,Month,Date,Day,Hours,Minutes,Seconds,Milliseconds} \
     add_{argument,argument_group,mutually_exclusive_group,subparsers,parser} set_defaults parse_{,known_}args \
     print_{help,usage} debug info log setLevel addHandler setFormatter sections getboolean getint has_{section,option} \
     acquire release wait communicate poll is_alive cancel submit result shutdown put \
     raise_for_status iter_{content,lines} getcode add_header arrayBuffer blob getReader releaseLock \
     execute executemany executescript cursor commit rollback fetch{one,all,many} prepare \
     on once off removeListener setEncoding resume pause pipe destroy ref unref abort setTimeout",
)]);

impl<'a> Machine<'a, '_> {
    pub fn call_method(&mut self, name: &'a str, call: &mut Call<'a>) -> Abstract<'a> {
        let (receiver, place) = (call.receiver, call.place);
        let has_method = |value: &Abstract| match &value.shape {
            Shape::Object(object) => object.get(name).is_some(),
            kind => matches!(kind, Shape::Module(_) | Shape::Library(_)),
        };
        if let Some((owner, _)) = receiver.alternatives().find(|(value, _)| has_method(value)) {
            // Each of several clients or open files is given the call.
            for index in receiver.alternatives().filter(|it| !it.0.is_same(owner)).filter_map(|it| it.0.as_handle()) {
                self.call_handle(index, call);
            }
            let method = self.member(owner, name, place);
            return self.call(&method, call);
        }
        if self.frame.language == Language::Python
            && let Some(result) = self.call_path_method(name, call)
        {
            return result;
        }
        let first = call.argument(0);
        match name {
            "get" => receiver.map(|receiver| self.get(receiver, call)),
            "strip" | "lstrip" | "rstrip" | "trim" | "trimEnd" | "trimStart" | "toString" | "decode" | "encode"
            | "text" | "copy" | "resolve" | "absolute" | "as_posix" | "quiet" | "nothrow" | "bind" => receiver,
            "call" | "apply" if matches!(receiver.shape, Shape::Function(_)) => {
                let arguments = match (name, call.argument(1).shape) {
                    ("apply", Shape::List(items)) => items,
                    _ => call.arguments.get(1..).unwrap_or_default(),
                };
                self.call(&receiver, &mut Call { receiver: first, ..Call::with(arguments, place) })
            }
            "split"
                if call.arguments.is_empty()
                    && let Some(words) = self.words_of(&receiver) =>
            {
                words
            }
            "read" | "json" if matches!(receiver.shape, Shape::Input(None)) => receiver,
            "lower" | "toLowerCase" | "casefold" => receiver.map(|text| match (&text.shape, text.as_str()) {
                (_, Some(constant)) => {
                    Abstract::string(self.arena.alloc_str(&constant.to_lowercase()), text.taint, text.place)
                }
                (Shape::Input(Some(_)), _) => *text,
                _ => text.derived(place),
            }),
            "includes" | "has" | "hasOwnProperty" => self.contains(&receiver, &first, place),
            "startswith" | "endswith" | "startsWith" | "endsWith" | "test" | "match" | "fullmatch" | "search"
            | "exec" | "indexOf" | "contains" => self.search(&[receiver, first], place),
            "some" | "every" => {
                let results = self.call_harmless(call);
                self.search(&[results], place)
            }
            "exists" | "is_file" | "is_dir" => self.file_exists(&receiver, place),
            // The program's name and first arguments say what a command line does.
            "append" | "push" | "extend"
                if let Shape::List(items @ [Abstract { shape: Shape::Str(_), .. }, ..]) = receiver.shape
                    && items.iter().any(|item| matches!(item.shape, Shape::Str(word) if word.starts_with('-'))) =>
            {
                let more = if let ("extend", Shape::List(more)) = (name, first.shape) { more } else { call.arguments };
                call.receiver = Abstract::list(self.arena.collect(items.iter().chain(more).copied()), receiver.place);
                Abstract::default()
            }
            "append" | "push" | "add" | "extend" | "insert" | "unshift" => {
                // One item stands for all, or each optional item would double the alternatives.
                let item = Abstract::unknown(call.taint(), place);
                let items = if name == "extend" { &[][..] } else { self.arena.alloc([item]) };
                let home = receiver.alternatives().next().map_or(place, |first| first.0.place);
                call.receiver = Abstract::list(items, home).tainted(item.taint);
                Abstract::default()
            }
            "update" | "setdefault" if let Shape::Object(object) = &receiver.shape => {
                call.receiver = updated(object.to_builder(self.arena), name, call).finish(receiver.place);
                Abstract::default()
            }
            "slice"
                if let (Shape::Arguments(items), Some(start), 1) =
                    (&receiver.shape, first.as_int(), call.arguments.len()) =>
            {
                Abstract::of(Shape::Arguments(items.get(start as usize..).unwrap_or_default()), place)
            }
            "join"
                if [&receiver, &first]
                    .iter()
                    .any(|it| matches!(&it.shape, Shape::Arguments(all) if all.is_empty())) =>
            {
                self.absent_argument(place)
            }
            "format"
                if let Shape::Str(template) = receiver.shape
                    && let Some(path) = self.fill_path(template, call) =>
            {
                path
            }
            "format" if matches!(receiver.shape, Shape::Str(_)) => {
                Abstract::concat(self.arena, [receiver, call.derived()], place)
            }
            "then" => {
                self.play_callbacks(&call.argument(1), call, 0);
                self.call(&first, &mut Call::with(self.arena.alloc([receiver]), place))
            }
            "finally" => {
                self.call(&first, &mut Call::with(&[], place));
                receiver
            }
            // Presumably a logger's.
            "error" | "warn" | "warning" | "critical" | "exception" | "fatal" => {
                self.write(Stream::Stderr, &Abstract::unknown(Taint::OPAQUE, place), place);
                Abstract::default()
            }
            _ => self.call_other_method(name, call),
        }
    }

    fn call_other_method(&mut self, name: &str, call: &mut Call<'a>) -> Abstract<'a> {
        let receiver = call.receiver;
        if !DATA_METHODS.contains(name) {
            if receiver.taint.has(Taint::FOREIGN) || matches!(&receiver.shape, Shape::Object(object) if object.is_open)
            {
                return self.call_unknown(call);
            }
            // jq's functions are lowered to methods, and none has an effect.
            if !LIBRARY_METHODS.contains(name) && self.frame.language != Language::Other {
                self.record_gap(GapReason::UnknownLibrary, Some(&format!(".{name}()")), call.place);
            }
        }
        self.consume(std::slice::from_ref(&receiver));
        self.call_plainly(call)
    }

    /// Python's `dict.get`.
    fn get(&mut self, receiver: &Abstract<'a>, call: &Call<'a>) -> Abstract<'a> {
        let (key, default) = (call.argument(0), call.argument(1));
        let value = self.index(receiver, &key);
        self.field_or(&value, &default).unwrap_or_else(|| match value.shape {
            Shape::Unknown => value.tainted(default.taint),
            _ => value,
        })
    }
}

fn updated<'a>(mut object: ObjectBuilder<'a>, method: &str, call: &Call<'a>) -> ObjectBuilder<'a> {
    match (method, call.arguments.first()) {
        ("update", Some(other)) => object.merge(other),
        ("update", None) => {}
        // What `setdefault` returns is changed in place, which is not followed.
        _ => object.is_open = true,
    }
    for (key, value) in call.keywords {
        object.set(key, value.place, *value);
    }
    object
}
