//! Runs the manual's job-array script on a real Slurm.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

pub fn check_job_array(sh: &Shell) -> Result<()> {
    let queens = crate::build_release_binary(sh)?;
    let root = sh.current_dir();
    // The path of a Unix socket is limited to about 100 bytes.
    let directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(directory.path());
    // The network namespace has only a loopback device. The PID namespace ends every daemon on exit.
    let total = cmd!(sh, "timeout 300 unshare --net --uts --pid --fork --kill-child --mount-proc bash {root}/xtask/slurm.sh {queens} {root}/docs/count.sbatch 20").read()?;
    ensure!(total == crate::get_published_count(20)?, "the shards add up to {total:?}");
    println!("n = 20 on Slurm, with one task killed and run again: {total}");
    Ok(())
}
