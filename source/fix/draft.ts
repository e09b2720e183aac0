import {diffArrays} from 'diff';
import {cached} from '../base/cached.js';
import {limits} from '../base/limits.js';
import {path} from '../base/platform.js';
import type {SourceFile} from '../base/position.js';
import type {Answer, Fault} from '../engine/index.js';
import type {Setup} from '../setup/setup.js';
import {openTimeline, type Timeline} from '../timeline/timeline.js';

/** A file as it is saved, and as a mend would have it. */
export type FileChange = {
	readonly file: SourceFile;
	readonly before: string;
	readonly after: string;
};

/** A mend that has been made. */
export type MadeMend = {
	readonly name: string;
	/** The hazard that it was made for. */
	readonly hazard: string;
	/** The play that its fault was in. A hazard in a role may need a mend in each play. */
	readonly play?: string;
	readonly did: readonly string[];
	readonly catch: string;
	readonly addedNames: readonly string[];
};

/** For each line that is still there, its new number. Its indentation may have changed. */
function movedLines({before, after}: FileChange): Map<number, number> {
	const [old, changed] = [before, after].map(text => text.split('\n').map(line => line.trim()));
	const moved = new Map<number, number>();
	let [from, to] = [1, 1];
	for (const {added, removed, count} of diffArrays(old!, changed!)) {
		const kept = added || removed ? 0 : count;
		for (let index = 0; index < kept; index++) {
			moved.set(from + index, to + index);
		}

		from += added ? 0 : count;
		to += removed ? 0 : count;
	}

	return moved;
}

/** The user's project with some mends made, in memory alone. */
export class Draft {
	static of(original: Timeline): Draft {
		return new Draft(original, new Map(), []);
	}

	private readonly runs = new Map<string | undefined, Timeline>();
	private readonly lineMaps = new WeakMap<Draft, Map<string, Map<number, number>>>();

	private constructor(
		readonly original: Timeline,
		/** By path. */
		readonly changes: ReadonlyMap<string, FileChange>,
		readonly mends: readonly MadeMend[],
	) {}

	/**
	 * Its run with no further fault, on another release of Ansible if one is named. Throws an
	 * InputError if the files cannot be read.
	 */
	runOn(release?: string): Timeline {
		return cached(this.runs, release, () => {
			const {setup} = this;
			const options = {...setup.options, ansibleVersion: release ?? setup.options.ansibleVersion};
			const isOriginal = this.changes.size === 0 && release === undefined;
			return isOriginal ? this.original : openTimeline({...setup, options});
		});
	}

	/** A file's text in this draft, with the line ends that it was saved with. */
	textOf(file: SourceFile): string {
		return this.changes.get(file.path)?.after ?? this.savedText(file);
	}

	/** With more files changed. A mend that takes two edits has its record with the second. */
	with(results: ReadonlyArray<{file: SourceFile; text: string}>, mend?: MadeMend): Draft {
		const changes = new Map(this.changes);
		for (const {file, text} of results) {
			const first = changes.get(file.path) ?? {file, before: this.savedText(file)};
			changes.set(file.path, {...first, after: text});
		}

		const mends = mend ? [...this.mends, mend] : this.mends;
		return new Draft(this.original, changes, mends);
	}

	/** A FILE:LINE that holds in another draft, as it must be written in this one. */
	follow(reference: string, from: Draft = Draft.of(this.original)): string {
		const [, name, line, start = ''] = /^(.+):(\d+)(#\d+)?$/s.exec(reference) ?? [];
		const isNamed = ({file}: FileChange) =>
			[file.name, file.path].includes(name!) || file.name.endsWith(`/${name}`);
		const {file} =
			[...this.changes.values(), ...from.changes.values()].find(each => isNamed(each)) ?? {};
		if (name === undefined || !file) {
			return reference;
		}

		const maps = cached(this.lineMaps, from, () => new Map<string, Map<number, number>>());
		const moved = cached(maps, file.path, () =>
			movedLines({file, before: from.textOf(file), after: this.textOf(file)}),
		);
		return `${name}:${moved.get(Number(line)) ?? line}${start}`;
	}

	followFault(fault: Fault, from?: Draft): Fault {
		return fault.task === undefined ? fault : {...fault, task: this.follow(fault.task, from)};
	}

	private get setup(): Setup {
		const {setup} = this.original;
		const {sources, faults, answers, pairs} = setup;
		const start = Draft.of(this.original);
		const follow = (reference: string) => this.follow(reference, start);
		const followAnswer = (answer: Answer): Answer => {
			if (answer.kind === 'assumption') {
				return {...answer, at: follow(answer.at)};
			}

			return answer.kind === 'result' ? {...answer, task: follow(answer.task)} : answer;
		};

		const changed = [...this.changes.values()].map(({file, after}) => [file.name, after] as const);
		return {
			...setup,
			sources: {...sources, files: {...sources.files, ...Object.fromEntries(changed)}},
			faults: faults.map(fault => this.followFault(fault, start)),
			answers: answers.map(answer => followAnswer(answer)),
			pairs: {
				drain: pairs.drain.map(task => follow(task)),
				return: pairs.return.map(task => follow(task)),
				notPair: pairs.notPair.map(task => follow(task)),
			},
		};
	}

	private savedText(file: SourceFile): string {
		const {machine, folder, files = {}} = this.original.setup.sources;
		const given = Object.keys(files).find(
			name => path.resolve(machine.workingFolder, folder, name) === file.path,
		);
		return given === undefined
			? machine.fileSystem.read(file.path, limits.fileBytes)!
			: files[given]!;
	}
}
