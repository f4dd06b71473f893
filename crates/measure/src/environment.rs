//! The conditions on which a time depends.

use queens_core::Options;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The processor, and the settings of the built-in solvers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Environment {
    /// The processor's brand name.
    pub cpu: String,
    /// Its family and model numbers, where Linux reports them. Virtual machines give one brand
    /// name to several generations.
    pub cpu_model: Option<String>,
    /// The SIMD level of the tuned solvers.
    pub simd: String,
    /// The maximum thread count.
    pub threads: usize,
}

impl Environment {
    /// Returns this machine's environment under `options`.
    pub(crate) fn detect(options: &Options) -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        Self {
            cpu: system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into(),
            cpu_model: parse_cpu_model(&cpu_info),
            simd: queens_simd_util::select_level(options).level.to_string(),
            threads: options.thread_count(),
        }
    }

    /// Whether `other` has the same CPU model, as far as both record it.
    pub(crate) fn has_same_cpu(&self, other: &Self) -> bool {
        let models = self.cpu_model.as_ref().zip(other.cpu_model.as_ref());
        self.cpu == other.cpu && models.is_none_or(|(model, other_model)| model == other_model)
    }

    /// Returns the brand name with the model numbers.
    pub(crate) fn describe_cpu(&self) -> String {
        match &self.cpu_model {
            Some(model) => format!("{} ({model})", self.cpu),
            None => self.cpu.clone(),
        }
    }
}

fn parse_cpu_model(cpu_info: &str) -> Option<String> {
    let find_value = |key: &str| {
        let mut fields = cpu_info.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    };
    match find_value("cpu family").zip(find_value("model")) {
        Some((family, model)) => Some(format!("family {family}, model {model}")),
        None => find_value("CPU part").map(|part| format!("part {part}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpu_model_is_parsed_for_x86_and_arm() {
        let x86 = "cpu family\t: 25\nmodel name\t: AMD EPYC\nmodel\t\t: 1\n";
        assert_eq!(parse_cpu_model(x86).as_deref(), Some("family 25, model 1"));
        assert_eq!(parse_cpu_model("CPU part\t: 0xd0c\n").as_deref(), Some("part 0xd0c"));
        assert_eq!(parse_cpu_model(""), None);
    }
}
