//! Sockets that cannot be exported, and props and meshes whose files are gone.

use std::path::Path;

use foldhash::HashSet;
use limber_files::paths::resolved;
use limber_runtime::Skeleton;

use crate::kinds::Dataset;
use crate::{Code, Document, Key, Problem, Scope};

/// Each problem is that of the dataset which sets the socket, and arises in all that inherit it.
pub(crate) fn sockets(document: &Document, skeleton: &Skeleton, dataset: &Key, problems: &mut Vec<Problem>) {
    let mut names = HashSet::default();
    for (owner, socket) in document.joint_sockets(dataset) {
        let (name, joint) = (&socket.name, &socket.joint);
        if !names.insert(name) {
            let message = format!("Two sockets are called `{name}`. Rename one in the Scene panel.");
            problems.push(Problem::error(Code::Duplicate, owner, message));
        }
        if !joint.trim().is_empty() && skeleton.find(joint).is_none() {
            let message = format!(
                "The model has no joint `{joint}` for the socket `{name}`. Choose another in the Scene panel."
            );
            problems.push(Problem::error(Code::MissingJoint, owner, message));
        }
    }
}

/// Only the preview shows these files, so a missing one does not stop an export.
pub(crate) fn model_files(document: &Document, folder: &Path, problems: &mut Vec<Problem>) {
    let is_gone = |path: &str| !path.is_empty() && !resolved(folder, path).is_file();
    for (key, dataset) in document.all::<Dataset>(&Scope::Datasets) {
        let mesh = is_gone(&dataset.mesh).then(|| format!("The preview mesh `{}`", dataset.mesh));
        let props = dataset.sockets.iter().filter(|socket| is_gone(&socket.prop));
        let props = props.map(|socket| format!("The prop `{}` of the socket `{}`", socket.prop, socket.name));
        for what in mesh.into_iter().chain(props) {
            let message =
                format!("{what} is missing. Restore the file, or choose another in the Scene panel.");
            problems.push(Problem::warning(Code::UnreadableFile, key, message));
        }
    }
}
