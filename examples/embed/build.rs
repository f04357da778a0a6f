fn main() -> Result<(), dagsel_matcher_gen::build::Error> {
    dagsel_matcher_gen::build::build("dsp.td", &Default::default())
}
