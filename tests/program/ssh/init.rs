//! The first process of a throw-away server, in its own mount, network and process namespaces.

/// A shell script. `$1` is the folder that outlasts a reboot, and `$2` is the program.
pub const SCRIPT: &str = r#"
disk=$1
program=$2

# Anywhere else, the mounts below would hide the real folders.
[ $$ = 1 ]

make_disk() {
    mkdir -m 755 "$disk/etc" "$disk/home" "$disk/bin"
    tar -C /etc --exclude=./ssh -cf - . | tar -C "$disk/etc" -xpf -
    install -D "$program" "$disk/home/owner/checkout/tromino"
}

mount_disk() {
    mount --no-mtab --bind "$disk/etc" /etc
    mount --no-mtab --bind "$disk/home" /home
    mount --no-mtab --bind "$disk/bin" /usr/local/bin
    mount --no-mtab -t tmpfs -o mode=755 tmpfs /run
    mount --no-mtab -t tmpfs -o mode=755 tmpfs /var/log
}

# This leaves Debian's own sshd_config, no locale, and one ordinary account.
configure() {
    mkdir -p /etc/ssh/sshd_config.d
    cp /usr/share/openssh/sshd_config /etc/ssh/
    ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key
    rm -f /etc/environment /etc/default/locale /etc/locale.conf /etc/hosts
    echo '127.0.0.1 localhost host' >/etc/hosts
    useradd --user-group --no-create-home --shell /bin/bash owner
    echo "owner:$PASSWORD" | chpasswd
    chown -R owner: /home/owner
}

umask 022
if [ -d "$disk/etc" ]; then
    mount_disk
else
    make_disk
    mount_disk
    configure
fi
ip link set lo up
service ssh start >/dev/null
echo ready

# When the test closes standard input, this ends, and every process of the server ends with it.
cat >/dev/null
"#;
