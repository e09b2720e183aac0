import {InputError} from '../../base/input-error.js';
import type {Scenario} from '../../scenario/scenario.js';
import {isInChallenge} from '../../session/lesson/challenge.js';
import {mendingOf} from '../../session/mending.js';
import type {Request, Session} from '../../session/session.js';
import {projectOf} from '../../setup/setup.js';
import {sceneOf, type Display} from '../../ui/display.js';
import {regionsOf} from '../../ui/regions.js';
import {spokenLines} from '../../ui/spoken-lines.js';
import {Store} from '../../ui/store.js';
import {playgroundName} from '../contents.js';
import type {FromWorker} from '../messages.js';
import {addressOf} from './address.js';
import {pictureOf} from './picture.js';

/** One scenario on the page. It stands where the terminal's own code does for the live screen. */
export class LessonScreen {
	readonly store: Store;
	private readonly unsubscribe: () => void;
	/** What the editor was last given, or has typed. */
	private shownFiles = '';
	private isEditing = false;
	private isDrawDue = false;

	constructor(
		readonly scenario: Scenario,
		opening: {session: Session; display: Display},
		private readonly post: (message: FromWorker) => void,
		private readonly leave: () => void,
	) {
		this.store = new Store(opening.session, opening.display, request => {
			this.serve(request);
		});
		this.unsubscribe = this.store.subscribe(() => {
			this.drawSoon();
		});
		this.drawSoon();
	}

	get session(): Session {
		return this.store.snapshot().session;
	}

	close(): void {
		this.unsubscribe();
		this.isDrawDue = false;
		this.post({kind: 'files', files: {}, opensEditor: false});
	}

	/** Reads the project anew, as the terminal does when a file is saved. */
	edit(changed: Readonly<Record<string, string>>, isTyped = true): void {
		const {setup} = this.session.timeline;
		const sources = {...setup.sources, files: {...setup.sources.files, ...changed}};
		this.isEditing = isTyped;
		try {
			this.store.send({kind: 'reloaded', project: projectOf({...setup, sources})});
		} catch (error) {
			if (!(error instanceof InputError)) {
				throw error;
			}

			this.store.send({kind: 'broken', notice: error});
		}
	}

	private serve({kind}: Request): void {
		const say = (text: string) => {
			this.store.send({kind: 'message', text, isError: false});
		};

		if (kind === 'write-mend') {
			const {changes} = mendingOf(this.session)!.fix.proof.draft;
			this.edit(
				Object.fromEntries([...changes.values()].map(({file, after}) => [file.name, after])),
				false,
			);
		} else if (kind === 'picker' || (kind === 'quit' && this.session.hasPicker)) {
			this.leave();
		} else if (['save', 'record', 'save-answers'].includes(kind)) {
			say('A page saves no files. Its address holds this moment, so copy that.');
		}
	}

	/** Several changes in one turn are drawn once. */
	private drawSoon(): void {
		this.isDrawDue = true;
		queueMicrotask(() => {
			if (this.isDrawDue) {
				this.isDrawDue = false;
				this.draw();
				this.offerFiles();
			}
		});
	}

	private draw(): void {
		const {session, passing, display} = this.store.snapshot();
		const scene = sceneOf(passing ?? session, display);
		const picture = {
			...pictureOf(regionsOf(scene, display), {...display, theme: scene.theme}),
			spoken: spokenLines(session, display),
			address: addressOf(session, this.scenario.name),
		};
		this.post({kind: 'picture', picture});
	}

	/** The editor follows the lesson, but is left alone while the change is its own. */
	private offerFiles(): void {
		const {session, scenario} = this;
		const opensEditor =
			scenario.name === playgroundName ||
			(isInChallenge(session) && scenario.challenge!.repair !== undefined);
		const read = session.timeline.project.filesRead();
		const files = Object.fromEntries(read.map(({name, text}) => [name, text]));
		const shown = JSON.stringify([opensEditor, files]);
		if (shown !== this.shownFiles && !this.isEditing) {
			this.post({kind: 'files', files, opensEditor});
		}

		this.shownFiles = shown;
		this.isEditing = false;
	}
}
