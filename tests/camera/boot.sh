#!/usr/bin/env bash
# boot.sh FOLDER COMMAND runs a shell command in an emulated machine that has vivid's cameras.
# The machine sees this one's files, read-only, and has no network. FOLDER keeps Debian's kernel.
set -euo pipefail
mkdir -p "$1"
folder=$(realpath "$1")
command=$2

if [[ ! -e $folder/ready ]]; then
    kernel=$(apt-cache depends linux-image-amd64 | sed -n 's/^ *Depends: //p')
    (cd "$folder" && apt-get download -qq "$kernel" busybox-static)
    for package in "$folder"/*.deb; do dpkg -x "$package" "$folder/root" && rm "$package"; done
    /sbin/depmod -b "$folder/root" "${kernel#linux-image-}"
    echo "${kernel#linux-image-}" >"$folder/ready"
fi
version=$(<"$folder/ready")

# Cameras 0 and 2 have the plain interface, and 1 and 3 the multi-planar one. The last two take
# their memory as hardware does. /dev/video4 is a node for metadata.
vivid="n_devs=4 node_types=1,1,1,0x20001 multiplanar=1,2,1,2 allocators=0,0,1,1"
vivid+=" num_inputs=1,1,1,1 input_types=0,0,0,0"

initial=$folder/initial
rm -rf "$initial"
mkdir -p "$initial/host"
cp "$folder/root/bin/busybox" "$initial/"
printf 'cd %q && %s\n' "$PWD" "$command" >"$initial/command"
{
    echo '#!/busybox sh'
    /sbin/modprobe -d "$folder/root" -S "$version" --show-depends \
        -a virtio_pci 9pnet_virtio 9p vivid |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }' | while read -r module; do
        cp "$module" "$initial/"
        echo "/busybox insmod /${module##*/} $([[ $module != */vivid.ko ]] || echo "$vivid")"
    done
    cat <<'END'
/busybox mount -t 9p -o ro,trans=virtio,msize=512000,cache=loose host /host
/busybox mount -t proc proc /host/proc
/busybox mount -t sysfs sys /host/sys
/busybox mount -t devtmpfs dev /host/dev
/busybox mkdir /host/dev/pts
/busybox mount -t devpts pts /host/dev/pts
/busybox mount -t tmpfs run /host/run
export PATH=/usr/bin:/bin HOME=/run TMPDIR=/run
/busybox chroot /host /bin/bash -c "$(/busybox cat /command)"
echo "The command ended with status $?."
/busybox poweroff -f
END
} >"$initial/init"
chmod +x "$initial/init"
(cd "$initial" && find . | cpio --quiet -o -H newc) >"$folder/initial.cpio"

timeout --foreground 1800 qemu-system-x86_64 -accel tcg -cpu max -m 2048 -nodefaults -display none \
    -serial stdio -nic none -no-reboot \
    -kernel "$folder/root/boot/vmlinuz-$version" -initrd "$folder/initial.cpio" \
    -append "console=ttyS0 quiet panic=-1 mitigations=off" \
    -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
    </dev/null | sed -u 's/\r//' | tee "$folder/console.txt"
grep -q 'The command ended with status 0\.' "$folder/console.txt"
