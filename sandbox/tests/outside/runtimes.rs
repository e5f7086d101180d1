//! Each tokio runtime, with every driver, inside the preset. It echoes a line of its input.

use std::{error::Error, io::ErrorKind::PermissionDenied, time::Duration};

use hermes_studio_sandbox::Sandbox;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::signal::unix::{SignalKind, signal};
use tokio::{fs, runtime::Builder};

fn main() -> Result<(), Box<dyn Error>> {
    let mode = std::env::args().nth(1).unwrap_or_default();
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    let (address, program) = (listener.local_addr()?, std::env::current_exe()?);
    let mut builder = match mode.contains("current") {
        true => Builder::new_current_thread(),
        false => Builder::new_multi_thread(),
    };
    // As under `#[tokio::main]`.
    let early = mode.contains("early").then(|| builder.enable_all().build());
    Sandbox::stdio_server().write("work").enter()?;

    early.unwrap_or_else(|| builder.enable_all().build())?.block_on(async {
        fs::create_dir_all("work/a/b").await?;
        fs::write("work/a/b/one", "text").await?;
        fs::copy("work/a/b/one", "work/a/two").await?;
        assert_eq!(fs::read_to_string("work/a/two").await?, "text");
        assert!(fs::read_dir("work/a").await?.next_entry().await?.is_some());
        fs::remove_dir_all("work/a").await?;
        tokio::spawn(tokio::time::sleep(Duration::from_millis(5))).await?;
        assert!(tokio::spawn(async { panic!("this panic is expected") }).await.is_err());

        let connected = tokio::net::TcpStream::connect(address).await;
        assert_eq!(connected.unwrap_err().kind(), PermissionDenied);
        let started = tokio::process::Command::new(program).spawn();
        assert_eq!(started.unwrap_err().kind(), PermissionDenied);

        let mut terminated = signal(SignalKind::terminate())?;
        let (mut line, mut stdout) = (String::new(), tokio::io::stdout());
        BufReader::new(tokio::io::stdin()).read_line(&mut line).await?;
        stdout.write_all(line.as_bytes()).await?;
        stdout.flush().await?;
        terminated.recv().await;
        Ok(())
    })
}
