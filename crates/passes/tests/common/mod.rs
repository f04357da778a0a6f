//! A target like R600, as far as the passes can tell.

use dagsel_passes::{Error, Pass, Rebuild, Settings, pipeline};
use dagsel_runtime::description::{Description, PassSetting, RegisterClass};
use dagsel_runtime::ir::{Function, Module, Space, Type};

pub fn target(passes: &[Pass]) -> Description {
    let types = ["i1", "i32", "f32", "v2i32", "v4i32", "v2f32", "v4f32"];
    let setting = |(pass, name): (Pass, &str)| PassSetting {
        name: name.into(),
        arguments: match pass {
            Pass::SplitAccesses => [Space::GLOBAL, Space::CONSTANT, Space::PARAM]
                .iter()
                .flat_map(|space| [space.code().into(), 16])
                .collect(),
            // The simulator lets only selected code read past the end of a buffer.
            Pass::RealignLoads => vec![Space::PARAM.code().into()],
            Pass::MergeLoads => vec![Space::GLOBAL.code().into()],
            Pass::UnalignedWords => vec![Space::LOCAL.code().into()],
            _ => Vec::new(),
        },
    };
    let enabled = Pass::NAMED
        .iter()
        .copied()
        .filter(|(pass, _)| passes.contains(pass));
    Description {
        passes: enabled.map(setting).collect(),
        classes: vec![RegisterClass {
            name: "Any".into(),
            types: types.into_iter().filter_map(Type::from_name).collect(),
            ..RegisterClass::default()
        }],
        ..Description::default()
    }
}

/// A function after the passes, without its dead nodes.
pub fn prepare(
    module: &Module,
    function: &Function,
    description: &Description,
) -> Result<Function, Error> {
    let prepared = pipeline::prepare(module, function, &Settings::new(description.clone())?, None)?;
    Ok(Rebuild::new(&prepared).map(|_, _| None))
}

/// Those for lanes need rules, so the tests of the Intel target cover them.
pub fn all_passes() -> Vec<Pass> {
    let passes = Pass::NAMED.iter().map(|(pass, _)| *pass);
    passes.take_while(|pass| *pass != Pass::LockStep).collect()
}
