//! `wavelens view`.

mod server;

use anyhow::Context;
use wavelens_output::report::Site;

use super::report::Viewed;
use crate::exit::{self, Exit};
use crate::output;
use server::Server;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    viewed: Viewed,

    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let port = args.port.unwrap_or(0);
    let server =
        Server::bind(port).with_context(|| format!("cannot listen on 127.0.0.1:{port}"))?;
    let (capture, baseline) = args.viewed.open()?;
    let options = args.viewed.options(baseline.as_ref());
    let mut site = Site::new(&capture, &options);

    output::to_stdout(|out, _| writeln!(out, "{}", server.url()))?;
    let port = server.port();
    exit::say(&format!(
        "open that address in a browser; from another machine, first run \
         ssh -N -L {port}:127.0.0.1:{port} THIS_HOST. Ctrl-C stops."
    ));
    server.serve(|path| site.get(path))?;
    Ok(Exit::Result)
}
