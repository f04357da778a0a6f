// The generations. Northern Islands before Cayman has Evergreen's instructions.

def FeatureR700      : Feature<"r700">;
def FeatureEvergreen : Feature<"evergreen", [FeatureR700]>;
def FeatureCayman    : Feature<"cayman", [FeatureEvergreen]>;

// It comes with the double-precision unit.
def FeatureFMA : Feature<"fma">;

// Every generation reads and writes zeros in place of denormals.
def FeatureFlush : Feature<"flush-denormals"> { let FlushesDenormals = true; }

foreach name = ["r600", "r630", "rs880", "rv670"] in
  def : Processor<name, [FeatureFlush]>;
foreach name = ["rv710", "rv730", "rv770"] in
  def : Processor<name, [FeatureFlush, FeatureR700]>;
foreach name = ["cedar", "juniper", "redwood", "sumo", "barts", "caicos", "turks"] in
  def : Processor<name, [FeatureFlush, FeatureEvergreen]>;
def : Processor<"cypress", [FeatureFlush, FeatureEvergreen, FeatureFMA]>;
def : Processor<"cayman", [FeatureFlush, FeatureCayman, FeatureFMA]>;

// The processors that give an instruction one opcode, and the suffix of its name there.
class Encoding<string suffix, list<Feature> requires, list<Feature> unless> {
  string Suffix = suffix;
  list<Feature> Requires = requires;
  list<Feature> Unless = unless;
}

def BeforeEvergreen : Encoding<"_r600", [], [FeatureEvergreen]>;
def SinceEvergreen  : Encoding<"_eg", [FeatureEvergreen], []>;
def UntilCayman     : Encoding<"_eg", [FeatureEvergreen], [FeatureCayman]>;
def OnCayman        : Encoding<"_cm", [FeatureCayman], []>;

// Evergreen renumbered some opcodes.
defvar Renumbered = [BeforeEvergreen, SinceEvergreen];

// Cayman has no transcendental unit, and spreads that unit's instructions over its vector slots.
defvar TransUnit = [BeforeEvergreen, UntilCayman, OnCayman];

// `Encodings<"LSHL", Renumbered>.All` is `[LSHL_r600, LSHL_eg]`.
class Encodings<string name, list<Encoding> encodings> {
  list<Instruction> All = !foreach(encoding, encodings, !cast<Instruction>(name # encoding.Suffix));
}
