//! `limber screenshot`: the whole editor window, drawn off screen.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use egui_kittest::Harness;
use limber_document::kinds::Ragdoll;
use limber_document::{Document, Key, Part, Scope, Spot};
use limber_files::Output;

use super::schedule::warn_of_late_inputs;
use super::{Assignment, Error, Schedule, input, output};
use crate::app::{App, Session, Surroundings};
use crate::focus::Pane;
use crate::preview::Control;
use crate::tab::Tab;

#[derive(clap::Args)]
pub struct Screenshot {
    /// A graph file
    #[arg(value_name = "GRAPH")]
    file: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// Set a parameter before a frame's update (frame 0 if not given)
    #[arg(long = "set", value_name = "NAME=VALUE[@FRAME]")]
    assignments: Vec<Assignment>,
    /// How many frames of 1/60 s to play first
    #[arg(long, value_name = "N", default_value_t = 60)]
    frames: u64,
    /// The dataset to play [default: default]
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// The state or machine to open, as a path of names: Ground/Move
    #[arg(long, value_name = "PATH")]
    open: Option<String>,
    /// What to select: a state, a node, "A to B", Entry, Global, a parameter, a mask, RAGDOLL[/JOINT] or a clip
    #[arg(long, value_name = "NAME")]
    select: Option<String>,
    /// The panel to bring to the front
    #[arg(long, value_name = "NAME", ignore_case = true)]
    panel: Option<Tab>,
    /// Use the light look
    #[arg(long)]
    light: bool,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = parse_size)]
    size: [u16; 2],
}

fn parse_size(text: &str) -> Result<[u16; 2], String> {
    let side = |side: &str| side.parse().ok().filter(|side| (480..=8192).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "write it as 1600x900, with sides from 480 to 8192".into())
}

impl Screenshot {
    pub fn execute(self) -> Result<(), Error> {
        Output::Screenshot.check_target(&self.output)?;
        let project = input::project(&self.file)?;
        let real = |path: &Path| path.canonicalize().ok();
        let textures = limber_import::referenced_files(&project.model_path());
        if self.output.exists() && textures.iter().any(|texture| real(texture) == real(&self.output)) {
            return Err(Error::in_file(
                &self.output,
                "this is a texture of the graph's model. Choose another name.",
            ));
        }
        project.assets().map_err(|why| Error::Input(why.to_owned()))?;
        let dataset = input::dataset(&project, self.dataset.as_deref())?;
        let surroundings =
            Surroundings { samples: PathBuf::new(), recovery: None, tabs: None, native_dialogs: false };
        let builder = Harness::builder().with_size(self.size.map(f32::from));

        // The off-screen renderer reports a missing graphics driver by panicking.
        let hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(|_| {}));
        let builder = catch_unwind(AssertUnwindSafe(|| builder.wgpu()));
        std::panic::set_hook(hook);
        let no_driver =
            "no graphics driver was found. Install a Vulkan driver; mesa-vulkan-drivers needs no GPU.";
        let builder = builder.map_err(|_| Error::in_file(&self.output, no_driver))?;

        let mut harness = builder.with_step_dt(0.1).build_eframe(|creation| {
            let mut app = App::new(creation, project, surroundings);
            app.session.preview.transport.playing = false;
            crate::theme::apply(&creation.egui_ctx, self.light);
            app
        });
        let app = harness.state_mut();
        app.finish_background_work();
        app.session.control(Control::Dataset(dataset)).map_err(Error::Input)?;
        self.play(&mut app.session)?;
        self.navigate(&mut app.session)?;
        self.panel.into_iter().for_each(|tab| app.show_tab(tab));
        harness.run_steps(3);
        harness.state_mut().finish_background_work();
        harness.step();
        while harness.state_mut().session.panels.clips.wait_for_list() {
            harness.step();
        }

        let picture = harness.render().map_err(|why| Error::in_file(&self.output, why))?;
        let mut png = Cursor::new(Vec::new());
        picture
            .write_to(&mut png, image::ImageFormat::Png)
            .map_err(|why| Error::in_file(&self.output, why))?;
        output::write(Output::Screenshot, &self.output, png.get_ref())
    }

    fn play(&self, session: &mut Session) -> Result<(), Error> {
        let Some(graph) =
            session.preview.character.instance.as_ref().map(|instance| instance.graph().clone())
        else {
            return Ok(());
        };
        let schedule = Schedule::new(&self.assignments, &graph, &self.file)?;
        let set = |session: &mut Session, frame: u64| {
            for (name, value) in schedule.at(frame) {
                let key = session.project.document().named(&Scope::Parameters, name).cloned();
                key.map(|key| session.control(Control::Set(key, value)));
            }
        };
        warn_of_late_inputs(&self.assignments, self.frames.max(1));
        // Restarting keeps the values, so the graph starts with them, as it does in `limber run`.
        set(session, 0);
        session.preview.restart(&session.project);
        for frame in 0..self.frames {
            set(session, frame);
            session.preview.step();
            session.advance(0.0);
        }
        Ok(())
    }

    fn navigate(&self, session: &mut Session) -> Result<(), Error> {
        let document = session.project.document();
        if let Some(path) = &self.open {
            let scope = document.find_path(path).and_then(|key| document.entrance(&key));
            session.focus.open(scope.ok_or_else(|| unknown(&self.file, "state or machine at", path))?);
        }
        let Some(name) = &self.select else { return Ok(()) };
        let (name, body) =
            find_body(document, name).map_or((name.as_str(), None), |found| (found.0, Some(found.1)));
        let is_clip = session.project.assets().is_ok_and(|assets| assets.model().find_clip(name).is_some());
        match find(document, &session.focus.primary, name) {
            Some(Spot::Item(key)) => {
                session.focus.reveal(document, &key);
                body.map(|body| session.control(Control::SelectBody(key, body)));
            }
            Some(spot) => session.focus.select(document, Pane::Primary, [spot].into()),
            None if is_clip => {
                session.inspect_clip(name.to_owned());
                session.control(Control::Scrub(self.frames as f32 / 60.0)).map_err(Error::Input)?;
            }
            None => {
                return Err(unknown(
                    &self.file,
                    "state, node, parameter, mask or clip in sight called",
                    name,
                ));
            }
        }
        Ok(())
    }
}

/// The name of the ragdoll and the index of the body in `whole body/head`.
fn find_body<'a>(document: &Document, path: &'a str) -> Option<(&'a str, usize)> {
    let (name, joint) = path.split_once('/')?;
    let ragdoll = document.get::<Ragdoll>(document.named(&Scope::Ragdolls, name)?)?;
    Some((name, ragdoll.bodies.iter().position(|body| body.joint == joint)?))
}

fn unknown(file: &Path, what: &str, name: &str) -> Error {
    Error::in_file(file, format!("there is no {what} `{name}`. Use the names that the editor shows."))
}

fn find(document: &Document, canvas: &Scope, name: &str) -> Option<Spot> {
    let mut items = [canvas, &Scope::Parameters, &Scope::Masks, &Scope::Ragdolls]
        .into_iter()
        .flat_map(|scope| document.children(scope));
    let item: Option<&Key> = items.find(|(key, _)| document.title(key) == name).map(|(key, _)| key);
    let part = [("Entry", Part::Entry), ("Global", Part::Global)].into_iter().find(|known| known.0 == name);
    let machine_box = canvas
        .owner()
        .zip(part)
        .map(|(machine, (_, part))| machine.scope(part))
        .filter(|scope| document.has_canvas(scope));
    item.cloned().map(Spot::Item).or(machine_box.map(Spot::Box))
}
