import {InputError} from '../../base/input-error.js';
import {noticeInBrief} from '../../explain/notice.js';
import {
	progressKey,
	readProgress,
	saveResult,
	type ProgressStorage,
} from '../../scenario/course/progress.js';
import type {CatalogueEntry} from '../../scenario/course/catalogue.js';
import {loadScenario} from '../../scenario/load.js';
import {inScenario} from '../../scenario/place-errors.js';
import type {Input} from '../../session/input.js';
import {coursePicker, resultsOf} from '../../session/lesson/course.js';
import {resultOf} from '../../session/lesson/lesson.js';
import {entryOf, inputInPicker, returnTo, type Picker} from '../../session/lesson/picker.js';
import type {Machine} from '../../base/machine.js';
import type {Display} from '../../ui/display.js';
import {pickerRegions, spokenPicker} from '../../ui/picker/regions.js';
import {targetIn} from '../../ui/regions.js';
import {chooseTheme} from '../../ui/theme.js';
import type {PageContents} from '../contents.js';
import {machineOf, scenarioFilesOf} from '../machine.js';
import type {FromWorker, Look} from '../messages.js';
import {sessionAtAddress} from './address.js';
import {LessonScreen} from './lesson-screen.js';
import {pictureOf} from './picture.js';

const displayOf = ({columns, rows, theme, hasMotion, isPresenting}: Look): Display => ({
	columns,
	rows,
	theme: chooseTheme({theme}),
	hasMotion,
	layout: isPresenting ? 'present' : undefined,
});

/** The picker and the scenario that is open from it. */
export class Simulator {
	private readonly machine: Machine;
	private picker: Picker;
	private open?: {readonly entry: CatalogueEntry; readonly screen: LessonScreen};
	private display: Display;

	constructor(
		contents: PageContents,
		look: Look,
		private readonly storage: ProgressStorage,
		private readonly post: (message: FromWorker) => void,
	) {
		this.machine = machineOf(contents);
		this.display = displayOf(look);
		const files = scenarioFilesOf(contents, this.machine);
		this.picker = coursePicker(files, this.machine, readProgress(storage));
	}

	goTo(text: string): void {
		const address = new URLSearchParams(text);
		const {entries} = this.picker;
		const named = entries.find(({name}) => name === address.get('lesson'));
		const entry = named ?? (entries.length === 1 ? entries[0] : undefined);
		this.closeLesson();
		if (entry) {
			this.openEntry(entry, address);
		} else {
			this.drawPicker();
		}
	}

	setLook(look: Look): void {
		this.display = displayOf(look);
		if (this.open) {
			this.open.screen.store.show({display: this.display});
		} else {
			this.drawPicker();
		}
	}

	receive(input: Input): void {
		if (this.open) {
			this.open.screen.store.receive(input);
			this.keepResult();
			return;
		}

		const {picker, display} = this;
		this.picker = inputInPicker(picker, input, at => targetIn(pickerRegions(picker, display), at));
		if (this.picker.request === 'open') {
			this.openEntry(entryOf(this.picker)!, new URLSearchParams());
		} else {
			this.drawPicker();
		}
	}

	edit(files: Readonly<Record<string, string>>): void {
		this.open?.screen.edit(files);
		this.keepResult();
	}

	private openEntry(entry: CatalogueEntry, address: URLSearchParams): void {
		const {machine, display, post} = this;
		try {
			inScenario(entry.file, () => {
				const scenario = loadScenario(entry.file, machine);
				const session = sessionAtAddress(scenario, address, this.picker.entries.length > 1);
				const screen = new LessonScreen(scenario, {session, display}, post, () => {
					this.goTo('');
				});
				this.open = {entry, screen};
			});
		} catch (error) {
			if (!(error instanceof InputError)) {
				throw error;
			}

			this.picker = {...this.picker, request: undefined, complaint: noticeInBrief(error)};
			this.drawPicker();
		}
	}

	/** A tab is closed without a word, so progress is kept as it is made. */
	private keepResult(): void {
		const {entry, screen} = this.open ?? {};
		const result = screen && resultOf(screen.session);
		if (entry && result && (result.done || result.answered > 0)) {
			saveResult(this.storage, progressKey(entry.file, this.machine), result);
		}
	}

	private closeLesson(): void {
		if (this.open) {
			const {entry, screen} = this.open;
			this.keepResult();
			screen.close();
			const results = resultsOf(this.picker.entries, readProgress(this.storage), this.machine);
			this.picker = returnTo({...this.picker, results}, entry, resultOf(screen.session).done);
			this.open = undefined;
		}
	}

	private drawPicker(): void {
		const {picker, display} = this;
		const picture = pictureOf(pickerRegions(picker, display), display);
		this.post({kind: 'picture', picture: {...picture, spoken: spokenPicker(picker), address: ''}});
	}
}
