//! Answers each line of JSON on standard input with one on standard output.
mod ranges;

/// The arguments are all unsigned integers, so no JSON library is needed.
fn argument(line: &str, name: &str) -> u64 {
    let (_, rest) = line.split_once(&format!("\"{name}\":")).expect("a missing argument");
    let digits: String = rest.trim_start().chars().take_while(char::is_ascii_digit).collect();
    digits.parse().expect("not a u64")
}

fn main() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let [size, offset, length] = ["size", "offset", "length"].map(|name| argument(&line, name));
        match ranges::byte_range(size, offset, length) {
            Some((start, end)) => println!(r#"{{"ok": [{start}, {end}]}}"#),
            None => println!(r#"{{"error": "ValueError"}}"#),
        }
    }
}
