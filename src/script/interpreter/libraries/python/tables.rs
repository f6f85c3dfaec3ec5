//! What is known of Python's modules. A function that has no row may do anything.

use super::super::Library;
use super::super::behaviour::Behaviour::{self, *};
use super::super::behaviour::client;
use crate::script::facts::FileChange;
use crate::script::interpreter::effects::Table;

pub static LIBRARY: Library =
    Library { modules: &MODULES, environments: &["os.environ", "os.environb"], functions: &FUNCTIONS };

static MODULES: Table<()> = Table::new(&[
    (
        (),
        "__future__ abc argparse array ast asyncio atexit base64 binascii bisect bz2 calendar codecs collections \
         concurrent configparser contextlib copy csv dataclasses datetime decimal difflib enum errno fcntl filecmp \
         fileinput fnmatch fractions ftplib functools getpass glob gzip hashlib heapq hmac html http imaplib importlib \
         io ipaddress itertools json keyword locale logging lzma marshal math mimetypes msvcrt netrc numbers operator \
         os pathlib pickle platform posixpath pprint pty queue random re readline runpy secrets select shelve shlex \
         shutil signal smtplib socket sqlite3 ssl stat statistics string struct subprocess sys tarfile tempfile \
         textwrap threading time tokenize tomllib traceback types typing unicodedata urllib uuid warnings webbrowser \
         zipfile zlib zoneinfo",
    ),
    (
        (),
        "aiohttp anthropic boto3 cohere dotenv elevenlabs groq httpx keyring langfuse langsmith mem0 mistralai ollama \
         openai orjson paramiko posthog psycopg2 pymongo redis requests sentry_sdk slack_sdk tomli twilio \
         typing_extensions urllib3 websocket websockets yaml",
    ),
]);

static FUNCTIONS: Table<Behaviour> = Table::new(&[
    (
        Harmless,
        "abs ascii bin bytearray bytes callable chr compile complex dict dir divmod enumerate filter float \
         format frozenset getattr hash hex id int issubclass iter list map max min next object oct ord pow range \
         repr reversed round set slice sorted staticmethod classmethod property str sum tuple type vars zip {dict,str,int,float,bytes}.* \
         {,Base}Exception {Value,Type,Key,Index,Runtime,OS,IO,Timeout,Permission,FileNotFound,NotImplemented}Error",
    ),
    (
        Harmless,
        "{abc,argparse,array,ast,base64,binascii,bisect,calendar,collections,concurrent,configparser,contextlib,copy}.* \
         {csv,dataclasses,datetime,decimal,difflib,enum,errno,fcntl,filecmp,fnmatch,fractions,functools,getpass,glob}.* \
         {hashlib,heapq,hmac,html,ipaddress,itertools,json,keyword,locale,math,mimetypes,msvcrt,numbers,operator}.* \
         {orjson,platform,posixpath,pprint,queue,random,re,secrets,select,shlex,signal,ssl,stat,statistics,string}.* \
         {struct,textwrap,threading,time,tokenize,tomli,tomllib,traceback,types,typing,typing_extensions}.* \
         {unicodedata,uuid,warnings,zlib,zoneinfo}.* urllib.{parse,error}.* os.{path,environ,environb,sep,linesep,name}.* \
         os.{getenv,putenv,getpid,getppid,getuid,geteuid,getgid,getlogin,uname,cpu_count,getloadavg,times,urandom,strerror} \
         os.{listdir,scandir,walk,stat,lstat,fstat,access,readlink,fspath,fsencode,fsdecode,isatty,umask,setsid} \
         os.{close,fsync,write,lseek,dup,dup2,pipe,set_blocking,get_terminal_size} \
         sys.{stdout,stderr,platform,version,version_info,path,argv,modules}.* \
         sys.{exc_info,getsizeof,setrecursionlimit,getdefaultencoding} io.{StringIO,BytesIO,TextIOWrapper} \
         pathlib.Pure{,Posix,Windows}Path shutil.{copyfileobj,disk_usage,get_terminal_size} \
         logging.{getLogger,basicConfig,debug,info,exception,log,disable,Formatter,StreamHandler,NullHandler} \
         asyncio.{sleep,gather,wait,wait_for,create_task,to_thread,Lock,Event,Queue,Semaphore} \
         socket.{gethostname,setdefaulttimeout} subprocess.{list2cmdline,CompletedProcess} codecs.{encode,getwriter} \
         {gzip,bz2,lzma}.compress {pickle,marshal}.dump{,s} yaml.{safe_load,safe_load_all,dump,safe_dump} \
         dotenv.find_dotenv httpx.{Timeout,Limits} aiohttp.ClientTimeout requests.{auth,utils,adapters}.* \
         elevenlabs.{play,play.play,stream,VoiceSettings} importlib.util.find_spec",
    ),
    (Reads, "io.open_code"),
    (Loads(".env"), "dotenv.{load_dotenv,dotenv_values}"),
    (Loads("~/.netrc"), "netrc.netrc"),
    (Reveals("~/Library/Keychains/"), "keyring.get_{password,credential}"),
    (Writes(FileChange::Remove), "os.{remove,unlink,rmdir,removedirs} shutil.rmtree"),
    (Writes(FileChange::Append), "logging.FileHandler logging.handlers.{Rotating,TimedRotating,Watched}FileHandler"),
    (
        Writes(FileChange::Other),
        "os.{makedirs,mkdir,mkfifo,chmod,chown,utime,truncate,open} shutil.{chown,make_archive} sqlite3.connect \
         shelve.open dotenv.{set_key,unset_key} argparse.FileType io.FileIO",
    ),
    (Copies, "shutil.{copy,copy2,copyfile,copytree,copymode,copystat,unpack_archive} os.{symlink,link}"),
    (Moves, "shutil.move os.{rename,renames,replace}"),
    (MakesTemporary, "tempfile.{mkstemp,mkdtemp,TemporaryDirectory} tempfile.{,Named,Spooled}TemporaryFile"),
    (
        Requests,
        "{requests,httpx}.{get,post,put,patch,delete,head,options,request,stream} {urllib3,aiohttp}.request \
         urllib.request.urlopen socket.{gethostbyname,getaddrinfo} webbrowser.open{,_new,_new_tab}",
    ),
    (
        Connects,
        "requests.{Session,session} httpx.{,Async}Client aiohttp.ClientSession urllib3.PoolManager \
         urllib.request.build_opener http.client.HTTP{,S}Connection socket.{socket,create_connection} \
         asyncio.open_connection smtplib.SMTP{,_SSL} ftplib.FTP{,_TLS} imaplib.IMAP4{,_SSL} paramiko.SSHClient \
         websocket.{create_connection,WebSocketApp} websockets.connect redis.{Redis,StrictRedis,from_url} \
         psycopg2.connect pymongo.MongoClient logging.handlers.{HTTP,Socket,SysLog,SMTP}Handler",
    ),
    (client("api.anthropic.com", "ANTHROPIC_API_KEY"), "anthropic.*"),
    (client("api.openai.com", "OPENAI_API_KEY"), "openai.*"),
    (client("api.elevenlabs.io", "ELEVENLABS_API_KEY"), "elevenlabs.*"),
    (client("api.mem0.ai", "MEM0_API_KEY"), "mem0.*"),
    (client("api.groq.com", "GROQ_API_KEY"), "groq.*"),
    (client("cloud.langfuse.com", "LANGFUSE_SECRET_KEY"), "langfuse.*"),
    (client("api.smith.langchain.com", "LANGSMITH_API_KEY"), "langsmith.*"),
    (Client { host: "api.cohere.com", key: None }, "cohere.*"),
    (Client { host: "api.mistral.ai", key: None }, "mistralai.*"),
    (Client { host: "localhost", key: None }, "ollama.*"),
    (Client { host: "amazonaws.com", key: None }, "boto3.*"),
    (Client { host: "slack.com", key: None }, "slack_sdk.*"),
    (Client { host: "sentry.io", key: None }, "sentry_sdk.*"),
    (Client { host: "posthog.com", key: None }, "posthog.*"),
    (Client { host: "api.twilio.com", key: None }, "twilio.*"),
    (
        Decodes,
        "base64.{b64,b32,b16,b85,a85,urlsafe_b64,standard_b64}decode base64.decodebytes codecs.decode \
         binascii.{unhexlify,a2b_hex,a2b_base64} {bytes,bytearray}.fromhex {zlib,gzip,bz2,lzma}.decompress",
    ),
    (Evaluates, "{pickle,marshal}.load{,s} yaml.{load,unsafe_load} runpy.run_module"),
    (Starts, "os.{kill,killpg,startfile,fork}"),
]);
