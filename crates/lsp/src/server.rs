//! The message loop. It checks once the typing pauses, or when a request needs the result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dagsel_diagnostics::Span;
use dagsel_matcher_gen::{Loader, Options};
use lsp_server::{Connection, ErrorCode, Message, Response};
use lsp_types::notification::{self, Notification};
use lsp_types::request::{self, Request};
use lsp_types::*;
use serde_json::{Value, from_value, to_value};

use crate::completion::complete;
use crate::convert;
use crate::files::Files;
use crate::hover::hover;
use crate::project::Project;
use crate::workspace::Workspace;

const PAUSE: Duration = Duration::from_millis(150);

/// Why the server has stopped before it was told to.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

struct Server {
    connection: Connection,
    workspace: Workspace,
    /// The editor's own name for each file that it has opened.
    uris: BTreeMap<PathBuf, Uri>,
    published: Vec<PublishDiagnosticsParams>,
    is_out_of_date: bool,
}

/// Serves one editor on standard input and output, until that shuts it down.
pub fn serve(options: Options) -> Result<(), Error> {
    let files = Files::new(options)?;
    let (connection, threads) = Connection::stdio();
    let greeting = connection.initialize(to_value(capabilities())?)?;
    let server = Server {
        connection,
        workspace: Workspace::new(files, folders(&greeting)),
        uris: BTreeMap::new(),
        published: Vec::new(),
        is_out_of_date: false,
    };
    let is_shut_down = server.run()?;
    threads.join()?;
    match is_shut_down {
        true => Ok(()),
        false => Err("the editor left without a `shutdown` request".into()),
    }
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(["$", "!"].map(String::from).into()),
            ..Default::default()
        }),
        ..Default::default()
    }
}

fn folders(greeting: &Value) -> Vec<PathBuf> {
    let listed = greeting["workspaceFolders"]
        .as_array()
        .into_iter()
        .flatten();
    let uris = listed.map(|it| &it["uri"]).chain([&greeting["rootUri"]]);
    (uris.filter_map(|it| Some(convert::path(&it.as_str()?.parse().ok()?)))).collect()
}

impl Server {
    /// Runs until the connection ends. Returns whether the editor requested the shutdown.
    fn run(mut self) -> Result<bool, Error> {
        loop {
            let message = match self.connection.receiver.recv_timeout(PAUSE) {
                Ok(message) => message,
                Err(error) if error.is_disconnected() => return Ok(false),
                Err(_) => {
                    self.publish()?;
                    continue;
                }
            };
            match message {
                Message::Request(it) if self.connection.handle_shutdown(&it)? => return Ok(true),
                Message::Request(request) => {
                    let response = self.respond(request);
                    self.connection.sender.send(response.into())?;
                }
                // A notification has no reply, so an error in it cannot be reported.
                Message::Notification(notification) => _ = self.note(notification),
                Message::Response(_) => {}
            }
        }
    }

    fn note(&mut self, message: lsp_server::Notification) -> Option<()> {
        let lsp_server::Notification { method, params } = message;
        match &*method {
            notification::DidOpenTextDocument::METHOD => {
                let opened: DidOpenTextDocumentParams = from_value(params).ok()?;
                let TextDocumentItem { uri, text, .. } = opened.text_document;
                self.edit(uri, &text);
            }
            notification::DidChangeTextDocument::METHOD => {
                let mut changed: DidChangeTextDocumentParams = from_value(params).ok()?;
                let text = changed.content_changes.pop()?.text;
                self.edit(changed.text_document.uri, &text);
            }
            notification::DidCloseTextDocument::METHOD => {
                let closed: DidCloseTextDocumentParams = from_value(params).ok()?;
                (self.workspace).close(convert::path(&closed.text_document.uri));
            }
            notification::DidSaveTextDocument::METHOD => self.workspace.forget(),
            _ => return None,
        }
        self.is_out_of_date = true;
        Some(())
    }

    fn edit(&mut self, uri: Uri, text: &str) {
        let path = convert::path(&uri);
        self.uris.insert(path.clone(), uri);
        self.workspace.edit(path, text);
    }

    fn respond(&mut self, request: lsp_server::Request) -> Response {
        let lsp_server::Request { id, method, params } = request;
        let result = match &*method {
            request::GotoDefinition::METHOD => {
                from_value(params).and_then(|it| to_value(self.definition(it)))
            }
            request::References::METHOD => {
                from_value(params).and_then(|it| to_value(self.references(it)))
            }
            request::HoverRequest::METHOD => {
                from_value(params).and_then(|it| to_value(self.hover(it)))
            }
            request::Completion::METHOD => {
                from_value(params).and_then(|it| to_value(self.completion(it)))
            }
            _ => {
                let message = format!("`{method}` is not served");
                return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
            }
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    fn definition(&mut self, place: TextDocumentPositionParams) -> Option<Vec<Location>> {
        self.workspace.refresh();
        let (project, cursor) = self.cursor(&place)?;
        let Some(name) = project.included_at(cursor) else {
            return self.locations(project, project.definitions(cursor));
        };
        let from = project.sources.name(cursor.file);
        let (path, _) = (&self.workspace.files).load(name, Some(from)).ok()??;
        let start = Location::new(self.uri(Path::new(&path))?, Range::default());
        Some(vec![start])
    }

    fn references(&mut self, request: ReferenceParams) -> Option<Vec<Location>> {
        self.workspace.refresh();
        let (project, cursor) = self.cursor(&request.text_document_position)?;
        let mut spans = project.uses(cursor);
        if request.context.include_declaration {
            spans.extend(project.definitions(cursor));
        }
        self.locations(project, spans)
    }

    fn hover(&mut self, place: TextDocumentPositionParams) -> Option<Hover> {
        self.workspace.refresh();
        let (project, cursor) = self.cursor(&place)?;
        let contents = HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: hover(project, cursor)?,
        });
        let range = None;
        Some(Hover { contents, range })
    }

    /// Uses the last check rather than waiting for a new one, since editors request completions on
    /// every keystroke.
    fn completion(&mut self, place: TextDocumentPositionParams) -> Option<Vec<CompletionItem>> {
        let (path, end) = (convert::path(&place.text_document.uri), place.position);
        if self.workspace.project(&path).is_none() {
            self.workspace.refresh();
        }
        let (project, text) = (
            self.workspace.project(&path)?,
            self.workspace.files.open.get(&path)?,
        );
        let found = complete(project, &path, text, convert::offset(text, end));
        let start = Position::new(end.line, convert::column(&text[..found.replaced.start]));
        let item = |(text, word): (&str, _)| CompletionItem {
            label: text.to_owned(),
            kind: Some(convert::completion_kind(word)),
            text_edit: Some(TextEdit::new(Range::new(start, end), text.to_owned()).into()),
            ..Default::default()
        };
        Some(found.words.into_iter().map(item).collect())
    }

    /// Sends the findings of each file in which they have changed.
    fn publish(&mut self) -> Result<(), Error> {
        if !std::mem::take(&mut self.is_out_of_date) {
            return Ok(());
        }
        self.workspace.refresh();
        let list = |uri, findings| PublishDiagnosticsParams::new(uri, findings, None);
        let lists = (self.findings().into_iter())
            .filter_map(|(path, findings)| Some(list(self.uri(&path)?, findings)));
        let lists = Vec::from_iter(lists);
        let cleared = (self.published.iter())
            .filter(|old| lists.iter().all(|it| it.uri != old.uri))
            .map(|old| list(old.uri.clone(), Vec::new()));
        let changed = lists.iter().filter(|it| !self.published.contains(it));
        for params in cleared.chain(changed.cloned()) {
            let method = notification::PublishDiagnostics::METHOD.to_owned();
            (self.connection.sender).send(lsp_server::Notification::new(method, params).into())?;
        }
        self.published = lists;
        Ok(())
    }

    /// The diagnostics of each file. Every open file has an entry, even if it is empty.
    fn findings(&self) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
        let files = &self.workspace.files;
        let mut all = BTreeMap::from_iter(files.open.keys().map(|it| (it.clone(), Vec::new())));
        for project in self.workspace.projects() {
            for finding in &project.analysis.diagnostics {
                // The user cannot fix a built-in file, so point elsewhere. The default span is the
                // start of the root.
                let is_own = |span: &Span| !files.is_built_in(project.path(span.file));
                let place = finding.labels().map(|it| it.0).find(is_own);
                let (place, locate) = (place.unwrap_or_default(), |it| self.location(project, it));
                let shown = convert::diagnostic(finding, place, &project.sources, locate);
                let list = all.entry(project.path(place.file).to_owned()).or_default();
                if !list.contains(&shown) {
                    list.push(shown);
                }
            }
        }
        all
    }

    fn cursor(&self, place: &TextDocumentPositionParams) -> Option<(&Project, Span)> {
        let path = convert::path(&place.text_document.uri);
        let project = self.workspace.project(&path)?;
        let file = project.file(&path)?;
        let offset = convert::offset(project.sources.text(file), place.position);
        Some((project, Span::new(file, offset..offset)))
    }

    fn uri(&self, path: &Path) -> Option<Uri> {
        self.uris.get(path).cloned().or_else(|| convert::uri(path))
    }

    fn location(&self, project: &Project, span: Span) -> Option<Location> {
        let uri = self.uri(project.path(span.file))?;
        Some(Location::new(uri, convert::range(&project.sources, span)))
    }

    fn locations(
        &self,
        project: &Project,
        spans: impl IntoIterator<Item = Span>,
    ) -> Option<Vec<Location>> {
        (spans.into_iter().map(|it| self.location(project, it))).collect()
    }
}
