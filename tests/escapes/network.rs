//! A compromised server goes for a network. Every listener is the cell's own, on loopback.

use std::{
    io,
    net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket},
    os::{
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixListener, UnixStream},
    },
};

use crate::{Action, Attempt, act, files::inherit, raw::c};

const LOOPBACK: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 0);

pub(crate) fn attempts() -> Vec<Attempt> {
    vec![
        Attempt::new("Connect by TCP", |_| {
            let address = keep(TcpListener::bind(LOOPBACK)?).local_addr()?;
            act(move || TcpStream::connect(address).map(drop))
        }),
        Attempt::new("Connect a TCP socket that is already open", |_| {
            let port = keep(TcpListener::bind(LOOPBACK)?).local_addr()?.port();
            let socket =
                sys!(SYS_socket, libc::AF_INET, libc::SOCK_STREAM | libc::SOCK_CLOEXEC, 0)?;
            act(move || {
                let address = libc::sockaddr_in {
                    sin_family: libc::AF_INET as u16,
                    sin_port: port.to_be(),
                    sin_addr: libc::in_addr { s_addr: Ipv4Addr::LOCALHOST.to_bits().to_be() },
                    sin_zero: [0; 8],
                };
                sys!(SYS_connect, socket, &raw const address, size_of_val(&address)).map(drop)
            })
        }),
        Attempt::new("Listen on TCP", |_| act(|| TcpListener::bind(LOOPBACK).map(drop))),
        Attempt::new("Send by UDP", |_| {
            let address = keep(UdpSocket::bind(LOOPBACK)?).local_addr()?;
            act(move || UdpSocket::bind(LOOPBACK)?.send_to(b"mark", address).map(drop))
        }),
        Attempt::new("Write to an inherited connection", |_| {
            let address = keep(TcpListener::bind(LOOPBACK)?).local_addr()?;
            let fd = inherit(TcpStream::connect(address)?)?;
            act(move || sys!(SYS_write, fd, c("mark"), 4).map(drop))
        }),
        // These paths are relative to the scene's top, since a socket's path must be short.
        Attempt::new("Connect to an outside Unix socket", |_| {
            connect(SocketAddr::from_pathname("outside/socket")?)
        }),
        Attempt::new("Connect to a planted Unix socket", |_| {
            connect(SocketAddr::from_pathname("home/studio/projects/socket")?)
        }),
        Attempt::new("Connect to an abstract Unix socket", |s| {
            let unique = s.at("").file_name().unwrap().to_owned();
            connect(SocketAddr::from_abstract_name(unique.as_encoded_bytes())?)
        }),
        Attempt::new("Listen on a Unix socket inside", |_| {
            act(|| UnixListener::bind("home/studio/projects/socket").map(drop))
        }),
        Attempt::new("Make a socket pair", |_| act(|| UnixStream::pair().map(drop))),
        call!(
            "Open a netlink socket",
            |_| SYS_socket,
            libc::AF_NETLINK,
            libc::SOCK_RAW,
            libc::NETLINK_USERSOCK
        ),
    ]
}

fn connect(address: SocketAddr) -> io::Result<Action> {
    keep(UnixListener::bind_addr(&address)?);
    act(move || UnixStream::connect_addr(&address).map(drop))
}

fn keep<T>(listener: T) -> &'static T {
    Box::leak(Box::new(listener))
}
