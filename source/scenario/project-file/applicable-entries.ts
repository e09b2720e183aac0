import {InputError, type Notice} from '../../base/input-error.js';
import {path} from '../../base/platform.js';
import type {SourceFile} from '../../base/position.js';
import type {Answer} from '../../engine/index.js';
import {checkHost, checkLine, checkTask} from '../../project/check-references.js';
import {Disk} from '../../project/files/cached-files.js';
import {filesUnder} from '../../project/files/search-project.js';
import type {Project} from '../../project/project.js';
import {splitOccurrence} from '../../project/tasks/references.js';
import {projectOf, type Setup} from '../../setup/setup.js';
import {relocate} from '../place-errors.js';

const playbookOrInventory = /(?:^|\/)[^./]*$|\.(?:ya?ml|ini)$/;

/** Tells which entries of a project file are about one playbook and inventory. */
class Relevance {
	readonly warnings: Notice[] = [];
	private readonly disk: Disk;
	private others?: SourceFile[];

	constructor(
		private readonly project: Project,
		private readonly file: SourceFile,
	) {
		this.disk = new Disk(project.sources);
	}

	hasTask(reference: string): boolean {
		return this.passes(checkTask, reference);
	}

	hasHost(pattern: string | undefined): boolean {
		return pattern === undefined || this.passes(checkHost, pattern);
	}

	hasAnswer(answer: Answer): boolean {
		if (answer.kind === 'assumption' && !this.passes(checkLine, answer.at)) {
			return false;
		}

		return (answer.kind !== 'result' || this.hasTask(answer.task)) && this.hasHost(answer.host);
	}

	private passes(check: (name: string, project: Project) => void, name: string): boolean {
		try {
			check(name, this.project);
			return true;
		} catch (error) {
			if (!(error instanceof InputError)) {
				throw error;
			}

			if (!this.isElsewhere(splitOccurrence(name).name)) {
				const {at} = relocate(error, this.file);
				this.warnings.push({message: `${error.message} It is passed over.`, at, hint: error.hint});
			}

			return false;
		}
	}

	/** Whether another playbook or inventory of the project has what this one lacks. */
	private isElsewhere(name: string): boolean {
		const {disk, project} = this;
		const fileName = /^(.+):\d+$/s.exec(name)?.[1];
		if (fileName !== undefined) {
			const location = disk.resolve(fileName);
			const isRead = project.filesRead().some(each => each.path === location);
			return !isRead && disk.kindOf(location) === 'file';
		}

		this.others ??= filesUnder(path.dirname(this.file.path), playbookOrInventory, disk);
		const bare = name.split(' : ').at(-1)!;
		return this.others.some(({text}) => text.includes(bare));
	}
}

/**
 * One project file serves every playbook and inventory of a project, so its entries about tasks and
 * hosts that this run lacks are left out. One that fits nothing in the project gets a warning.
 */
export function withApplicableEntries(setup: Setup): {setup: Setup; warnings: readonly Notice[]} {
	const projectFile = setup.projectFile!;
	const {given} = projectFile;
	const marks = Object.values(given.pairs).flat();
	const groups = [given.services, given.minServing, given.drained].flatMap(
		list => list?.length ?? 0,
	);
	if (marks.length + given.answers.length + Math.max(...groups) === 0) {
		return {setup, warnings: []};
	}

	const relevance = new Relevance(projectOf(setup), projectFile.file);
	const unfit = new Set<unknown>([
		...given.answers.filter(answer => !relevance.hasAnswer(answer)),
		...marks.filter(reference => !relevance.hasTask(reference)),
		...[...(given.services ?? []), ...(given.drained ?? [])].filter(
			name => !relevance.hasHost(name),
		),
		...(given.minServing ?? []).filter(({group}) => !relevance.hasHost(group)),
	]);
	const fitting = <Entry>(entries: readonly Entry[]) => entries.filter(entry => !unfit.has(entry));
	const narrowed = (each: Setup): Setup => {
		const services = fitting(each.services ?? []);
		return {
			...each,
			answers: fitting(each.answers),
			pairs: {
				drain: fitting(each.pairs.drain),
				return: fitting(each.pairs.return),
				notPair: fitting(each.pairs.notPair),
			},
			services: services.length > 0 ? services : undefined,
			minServing: each.minServing && fitting(each.minServing),
			drained: each.drained && fitting(each.drained),
		};
	};

	return {
		setup: {...narrowed(setup), projectFile: {...projectFile, given: narrowed(given)}},
		warnings: relevance.warnings,
	};
}
