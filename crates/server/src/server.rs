//! A server from its port to its threads.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use obligo_runtime::{Bell, System};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use crate::feed::Feed;
use crate::metrics::Metrics;
use crate::model::Grant;
use crate::office::Errand;
use crate::passes::{Passes, fingerprint};
use crate::{Office, Settings, Token, connections, routes};

/// Terms are printed and parsed on the server's threads, and may be deep.
const STACK_BYTES: usize = 64 << 20;

/// How long the last answers have to leave when the run ends.
const GRACE: Duration = Duration::from_secs(1);

/// A port that is listened on. Requests wait there until the server is [opened](Self::open).
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    token: Token,
    settings: Settings,
}

/// What the server's threads and the system's share.
pub(crate) struct Shared {
    pub errands: mpsc::Sender<Box<dyn Errand>>,
    pub bell: Bell,
    pub passes: Passes,
    pub feed: Feed,
    pub metrics: Metrics,
    pub hosts: Vec<String>,
    has_ended: watch::Sender<bool>,
}

impl Shared {
    pub async fn ended(&self) {
        // The sender is part of `self`, and so is still there.
        let _ = self.has_ended.subscribe().wait_for(|has_ended| *has_ended).await;
    }
}

/// The server's threads, which end when this is dropped.
pub(crate) struct Threads {
    shared: Arc<Shared>,
    running: Option<(Runtime, JoinHandle<()>)>,
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.shared.has_ended.send_replace(true);
        if let Some((runtime, accepting)) = self.running.take() {
            let _ = runtime.block_on(async { tokio::time::timeout(GRACE, accepting).await });
            runtime.shutdown_background();
        }
    }
}

impl Server {
    /// Takes the port.
    pub fn bind(settings: Settings) -> io::Result<Self> {
        let listener = TcpListener::bind((settings.address.host.as_str(), settings.address.port))?;
        let token = settings.token.clone().map_or_else(Token::random, Ok)?;
        Ok(Self { address: listener.local_addr()?, listener, token, settings })
    }

    /// Where it is reached from this machine, such as `http://127.0.0.1:8080`.
    pub fn url(&self) -> String {
        let ip = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        format!("http://{}", SocketAddr::new(ip, self.address.port()))
    }

    /// The operator's token.
    pub fn token(&self) -> &Token {
        &self.token
    }

    /// Whether other machines can reach it.
    pub fn is_exposed(&self) -> bool {
        !self.address.ip().is_loopback()
    }

    /// The inspector's address, with the operator's token in the part that browsers do not send.
    pub fn link(&self) -> String {
        let token = self.token.as_str().replace('+', "%2B").replace('/', "%2F").replace('=', "%3D");
        format!("{}/#token={token}", self.url())
    }

    /// Has a system keep what a server shows. Before a new project starts, this makes its start-up a part of
    /// the events and the explanations; otherwise [`open`](Self::open) sees to it.
    pub fn watch(system: &mut System) {
        system.start_tidings();
        let environment = system.environment_mut();
        environment.start_news();
        if environment.last_step().is_none() {
            environment.start_memory(None);
        }
    }

    /// Starts to serve a system that has been started or resumed. Run that with the office as its attendant;
    /// the server ends when the office is dropped. `is_durable` says whether the run has a journal.
    pub fn open(self, system: &mut System, is_durable: bool) -> io::Result<Office> {
        let Self { listener, token, settings, .. } = self;
        Self::watch(system);
        let (errands, inbox) = mpsc::channel();
        let hosts = [&["localhost".to_owned(), settings.address.host.clone()], &settings.hosts[..]].concat();
        let (feed, metrics, has_ended) = Default::default();
        let passes = Passes::new(settings.max_rate);
        passes.issue(fingerprint(token.as_str()), None, Grant::default());
        let shared =
            Arc::new(Shared { errands, bell: system.bell(), passes, feed, metrics, hosts, has_ended });

        // The system's own thread has the greater part of each request's work.
        let workers = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        builder.worker_threads(workers).max_blocking_threads(4).thread_stack_size(STACK_BYTES);
        let runtime = builder.thread_name("server").enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;

        // Tokens that were stored are known before the first request is read.
        let books = crate::office::Books::open(system, shared.clone(), &settings, is_durable)?;
        let accept =
            connections::accept(listener, routes::all(&shared), shared.clone(), settings.max_connections);
        let accepting = runtime.spawn(accept);
        Ok(Office::new(inbox, books, Threads { shared, running: Some((runtime, accepting)) }))
    }
}
