//! The pass flags of `isomer opt`, which count in the order given.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::passes::Pass;

/// Every pass that has a flag. A new pass is a variant of [`Pass`] and a row here.
const FLAGS: &[Flag] = &[
    Flag::plain(
        "rewrite",
        |_| Pass::Rewrite,
        "Apply the rules, fold constants, and erase dead and repeated ops",
    ),
    Flag::plain(
        "outline-composites",
        |_| Pass::OutlineComposites,
        "Turn exact GELUs into stablehlo.composite ops",
    ),
    Flag::plain(
        "inline",
        |_| Pass::Inline,
        "Inline calls, and erase the private functions that this leaves unused",
    ),
    Flag::plain(
        "inline-helpers",
        |_| Pass::InlineHelpers,
        "Inline only private functions that are small or called once",
    ),
    Flag::plain("symbol-dce", |_| Pass::SymbolDce, "Erase unused private symbols"),
    Flag {
        name: "mark-functions-noinline",
        option: Some(PassOption { key: "noinline-functions", usage: "noinline-functions=A,B", default: "" }),
        pass: |names| Pass::MarkFunctionsNoinline(names.split(',').map(str::to_owned).collect()),
        help: "Set tf._noinline = true on the named functions",
    },
    Flag::plain(
        "tf-strip-noinline-attribute",
        |_| Pass::StripNoinline,
        "Remove tf._noinline from top-level functions",
    ),
    Flag {
        name: "transform-interpreter",
        option: Some(PassOption {
            key: "entry-point",
            usage: "entry-point=NAME",
            default: "__transform_main",
        }),
        pass: |entry_point| Pass::TransformInterpreter(entry_point.to_owned()),
        help: "Run the module's transform script, @__transform_main by default",
    },
    Flag::plain(
        "cluster-scoping",
        |_| Pass::ClusterScoping,
        "Give the ops around each tf.Stage and tf.Unstage an XLA scope",
    ),
    Flag::plain(
        "tf-xla-cluster-formation",
        |_| Pass::XlaClusterFormation,
        "Wrap the outermost XLA-compiled calls in device clusters",
    ),
    Flag::plain(
        "tf-device-cluster-outlining",
        |_| Pass::ClusterOutlining,
        "Move the body of each device cluster into a function",
    ),
    Flag::plain("tf-xla-rewrite", |_| Pass::XlaRewrite, "Turn outlined clusters into tf.XlaLaunch"),
];

/// The passes that the command line asks for.
pub struct Pipeline(Vec<Pass>);

struct Flag {
    name: &'static str,
    option: Option<PassOption>,
    /// Makes the pass from the value of its option.
    pass: fn(&str) -> Pass,
    help: &'static str,
}

/// As in `--flag='key=value'`.
struct PassOption {
    key: &'static str,
    usage: &'static str,
    default: &'static str,
}

impl Pipeline {
    /// The passes to run: the default ones, if no flag names any.
    pub fn passes(&self) -> &[Pass] {
        if self.0.is_empty() { Pass::DEFAULT_PIPELINE } else { &self.0 }
    }
}

impl Flag {
    const fn plain(name: &'static str, pass: fn(&str) -> Pass, help: &'static str) -> Self {
        Self { name, option: None, pass, help }
    }

    fn argument(&'static self) -> Arg {
        let argument = Arg::new(self.name).long(self.name).help(self.help).help_heading("Passes");
        let argument = argument
            .action(ArgAction::Append)
            .default_missing_value("")
            .value_parser(|text: &str| self.parse(text));
        match &self.option {
            Some(option) => argument.num_args(0..=1).require_equals(true).value_name(option.usage),
            None => argument.num_args(0),
        }
    }

    fn parse(&self, text: &str) -> Result<Pass, String> {
        let Some(option) = &self.option else { return Ok((self.pass)("")) };
        match text.trim().split_once('=') {
            Some((key, value)) if key == option.key && !value.contains(' ') => {
                Ok((self.pass)(value.trim_matches(['"', '{', '}'])))
            }
            None if text.is_empty() => Ok((self.pass)(option.default)),
            _ => Err(format!("expected {}", option.usage)),
        }
    }
}

impl Args for Pipeline {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.iter().map(Flag::argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Pipeline {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let uses =
            |flag: &Flag| Some(matches.indices_of(flag.name)?.zip(matches.get_many::<Pass>(flag.name)?));
        let mut passes: Vec<(usize, &Pass)> = FLAGS.iter().filter_map(uses).flatten().collect();
        passes.sort_by_key(|&(position, _)| position);
        Ok(Self(passes.into_iter().map(|(_, pass)| pass.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|pipeline| *self = pipeline)
    }
}
