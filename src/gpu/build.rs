//! The crate's build script. It makes a Rust struct of each struct in `shaders/`, so that each is declared only once.
//!
//! `shader_struct!("water/average", Averaging)` includes one. Its members keep their names and their comments, and
//! padding is added to give WGSL's layout. Binding a struct checks that layout against naga's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// A WGSL type as Rust spells it, with its size and alignment in bytes.
struct Type {
    rust: String,
    size: usize,
    alignment: usize,
}

/// The lines between `struct Name {` and `}`.
type Body = Vec<String>;

/// The structs and the integer constants of all shaders, by name.
#[derive(Default)]
struct Declarations {
    structs: HashMap<String, Body>,
    constants: HashMap<String, usize>,
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("structs");
    // A struct that has been removed from its shader must stop compiling.
    std::fs::remove_dir_all(&out).ok();
    let mut all = Declarations::default();
    let mut structs = Vec::new();
    for path in shader_files(Path::new("shaders"))? {
        let shader = path.with_extension("").components().skip(1).collect::<PathBuf>();
        let own = Declarations::parse(&std::fs::read_to_string(&path)?);
        structs.extend(own.structs.iter().map(|(name, body)| (shader.clone(), name.clone(), body.clone())));
        all.structs.extend(own.structs);
        all.constants.extend(own.constants);
    }
    for (shader, name, body) in structs {
        let code = match all.lay_out(&name, &body) {
            Some((_, code)) => code,
            None => format!("compile_error!(\"`{name}` has a member that Rust cannot share with a shader\");"),
        };
        std::fs::create_dir_all(out.join(&shader))?;
        std::fs::write(out.join(&shader).join(format!("{name}.rs")), code)?;
    }
    Ok(())
}

/// Every `.wgsl` file under a folder, in order.
fn shader_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(shader_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "wgsl") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

impl Declarations {
    /// Finds the structs and the integer constants in one shader. A struct has one member or comment on each line.
    fn parse(text: &str) -> Self {
        let mut found = Self::default();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(name) = line.strip_prefix("struct ").and_then(|rest| rest.strip_suffix(" {")) {
                let body = lines.by_ref().take_while(|line| *line != "}").map(|line| line.trim().to_owned());
                found.structs.insert(name.to_owned(), body.filter(|line| !line.is_empty()).collect());
            } else if let Some((name, rest)) = line.strip_prefix("const ").and_then(|rest| rest.split_once(" = ")) {
                let value = rest.split(['u', ';']).next().and_then(|digits| digits.parse().ok());
                found.constants.extend(value.map(|value| (name.to_owned(), value)));
            }
        }
        found
    }

    /// A struct's type and its Rust declaration, by the layout rules of the WGSL specification.
    /// `None` if a member cannot be in a buffer, as a `bool` cannot.
    fn lay_out(&self, name: &str, body: &Body) -> Option<(Type, String)> {
        let mut members = String::new();
        let mut comments = String::new();
        // Where the last member's own bytes end, and where WGSL lets the next one start.
        let mut filled = 0;
        let mut end: usize = 0;
        let mut alignment = 1;
        let padding = |from: usize, to: usize| match to - from {
            0 => String::new(),
            bytes => format!("_padding_{from}: [u8; {bytes}],\n"),
        };
        for line in body {
            if let Some(comment) = line.strip_prefix("//") {
                comments += &format!("///{comment}\n");
                continue;
            }
            let line = line.split(" //").next()?.trim_end_matches(',');
            let (declared_size, line) = match line.strip_prefix("@size(").and_then(|rest| rest.split_once(") ")) {
                Some((size, rest)) => (size.parse().ok(), rest),
                None => (None, line),
            };
            let (member, wgsl) = line.split_once(": ")?;
            let member_type = self.type_of(wgsl)?;
            let offset = end.next_multiple_of(member_type.alignment);
            members += &(padding(filled, offset) + &std::mem::take(&mut comments));
            members += &format!("{member}: {},\n", member_type.rust);
            filled = offset + member_type.size;
            end = offset + declared_size.unwrap_or(member_type.size);
            alignment = alignment.max(member_type.alignment);
        }
        let size = end.next_multiple_of(alignment);
        let code =
            format!("crate::gpu::define_shader_struct! {{ {name} {{\n{members}{} }} }}\n", padding(filled, size));
        Some((Type { rust: name.to_owned(), size, alignment }, code))
    }

    /// The Rust type of a scalar, a vector, a matrix, an array of fixed length, or another struct.
    fn type_of(&self, wgsl: &str) -> Option<Type> {
        let array = |element: Type, length: usize, alignment: usize| Type {
            rust: format!("[{}; {length}]", element.rust),
            size: element.size * length,
            alignment,
        };
        match wgsl.as_bytes() {
            b"f32" | b"u32" | b"i32" => Some(Type { rust: wgsl.to_owned(), size: 4, alignment: 4 }),
            b"mat4x4f" => self.type_of("array<vec4f, 4>"),
            b"mat3x3f" | b"mat3x4f" => self.type_of("array<vec4f, 3>"),
            b"mat3x2f" => self.type_of("array<vec2f, 3>"),
            [b'v', b'e', b'c', length @ b'2'..=b'4', scalar] => {
                let length = usize::from(length - b'0');
                Some(array(
                    self.type_of(&format!("{}32", char::from(*scalar)))?,
                    length,
                    4 * length.next_power_of_two(),
                ))
            }
            _ if let Some(inner) = wgsl.strip_prefix("atomic<") => self.type_of(inner.strip_suffix('>')?),
            _ if let Some(inner) = wgsl.strip_prefix("array<") => {
                let (element, length) = inner.strip_suffix('>')?.rsplit_once(", ")?;
                // An array of `vec3` would need padding in each element.
                let element = self.type_of(element).filter(|element| element.size % element.alignment == 0)?;
                let alignment = element.alignment;
                Some(array(element, length.parse().ok().or(self.constants.get(length).copied())?, alignment))
            }
            _ => Some(self.lay_out(wgsl, self.structs.get(wgsl)?)?.0),
        }
    }
}
