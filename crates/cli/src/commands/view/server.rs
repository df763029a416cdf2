//! Answers GET requests on loopback, from those who know a secret path.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use subtle::ConstantTimeEq;

const LONGEST_HEAD_BYTES: u64 = 64 << 10;
const MOST_HEADERS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(50);

/// A media type and the bytes.
type Content = (&'static str, Vec<u8>);
/// A path below the secret one, and where to send what lies there.
type Question = (String, Sender<Option<Content>>);

#[derive(Debug)]
pub(super) struct Server {
    listener: TcpListener,
    port: u16,
    /// With a slash at both ends.
    secret_path: String,
}

impl Server {
    pub(super) fn bind(port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let secret_path = format!("/{:032x}/", u128::from_le_bytes(secret));
        Ok(Server { port: listener.local_addr()?.port(), listener, secret_path })
    }

    pub(super) fn port(&self) -> u16 {
        self.port
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.secret_path)
    }

    /// Runs for ever. Each connection has a thread, so that a slow one holds up no other, but `get`
    /// runs on the caller's, which belongs to the pool that `--threads` sets.
    pub(super) fn serve(self, mut get: impl FnMut(&str) -> Option<Content>) -> io::Result<()> {
        let (ask, questions) = mpsc::channel::<Question>();
        thread::Builder::new().spawn(move || {
            for connection in self.listener.incoming() {
                let (ask, secret_path) = (ask.clone(), self.secret_path.clone());
                let start = |stream| {
                    thread::Builder::new().spawn(move || answer(stream, &secret_path, &ask))
                };
                // Descriptors and threads come free again as connections end.
                if connection.and_then(start).is_err() {
                    thread::sleep(PAUSE_AFTER_ERROR);
                }
            }
        })?;
        questions.into_iter().for_each(|(path, reply)| _ = reply.send(get(&path)));
        Ok(())
    }
}

fn answer(mut stream: TcpStream, secret_path: &str, ask: &Sender<Question>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let content = wanted_path(&read_head(&stream)?, secret_path).and_then(|path| {
        let (reply, replied) = mpsc::channel();
        _ = ask.send((path, reply));
        replied.recv().ok().flatten().ok_or(NOT_FOUND)
    });
    let (status, (media_type, body)) = match content {
        Ok(content) => ("200 OK", content),
        Err(status) => {
            let help = if status == UNKNOWN_SITE { WHAT_TO_OPEN } else { "" };
            (status, ("text/plain", format!("{status}\n{help}").into_bytes()))
        }
    };
    let location =
        if status == MOVED { format!("Location: {secret_path}\r\n") } else { String::new() };
    let head = format!(
        "HTTP/1.1 {status}\r\n{location}Content-Type: {media_type}\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nReferrer-Policy: no-referrer\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), &body].concat())
}

fn read_head(stream: &TcpStream) -> io::Result<Vec<u8>> {
    let (mut reader, mut head) = (BufReader::new(stream.take(LONGEST_HEAD_BYTES)), Vec::new());
    while reader.read_until(b'\n', &mut head)? > b"\r\n".len() {}
    Ok(head)
}

const NOT_FOUND: &str = "404 Not Found";
const UNKNOWN_SITE: &str = "404 Unknown Address";
const WHAT_TO_OPEN: &str = "wavelens view is running here, but its address is new at each start. \
                            Open the whole address that it printed last.\n";
const MOVED: &str = "307 Temporary Redirect";

/// The path below the secret one, or the status that refuses the request.
fn wanted_path(head: &[u8], secret_path: &str) -> Result<String, &'static str> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(head).is_ok_and(|status| status.is_complete()) {
        return Err("400 Bad Request");
    }
    let host = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("host"));
    if !host.and_then(|host| str::from_utf8(host.value).ok()).is_some_and(is_loopback) {
        return Err("403 Forbidden");
    }
    if request.method != Some("GET") {
        return Err("405 Method Not Allowed");
    }
    let path = request.path.and_then(|target| target.split('?').next()).unwrap_or_default();
    // Without its last slash, the page would look for its parts in the wrong place.
    let secret = secret_path.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(secret.len()).ok_or(UNKNOWN_SITE)?;
    match rest.strip_prefix('/') {
        _ if !bool::from(start.as_bytes().ct_eq(secret.as_bytes())) => Err(UNKNOWN_SITE),
        Some(below) => Ok(below.to_owned()),
        None => Err(if rest.is_empty() { MOVED } else { UNKNOWN_SITE }),
    }
}

/// Another name means that some site's name was made to resolve here. A tunnel may change the port.
fn is_loopback(host: &str) -> bool {
    let without_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = without_port.map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
