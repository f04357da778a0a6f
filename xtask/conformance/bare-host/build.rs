use dagsel_matcher_gen::build::{Build, Error};

fn main() -> Result<(), Error> {
    Build::new("rules.td").include("included").strip().run()
}
