import path from 'node:path';
import {InputError, type Notice} from '../../../base/input-error.js';
import type {Machine} from '../../../base/machine.js';
import type {SourceFile} from '../../../base/position.js';
import {pageRoot, type PageContents} from '../../../page/contents.js';
import {machineOf, scenarioFilesOf} from '../../../page/machine.js';
import {Disk} from '../../../project/files/cached-files.js';
import {plainText} from '../../../project/files/file-text.js';
import {catalogueOf} from '../../../scenario/course/catalogue.js';
import {routesThrough} from '../../../scenario/course/routes.js';
import {loadScenario} from '../../../scenario/load.js';
import {inScenario} from '../../../scenario/place-errors.js';
import {scrubberFor} from '../../../secrets/scrub.js';
import {openTimeline, type Timeline} from '../../../timeline/timeline.js';
import {notingFilesOf} from './noting-file-reads.js';

/** The scenarios to put on a page. Those that are `added` are on no disk. */
export type PageSource = {
	readonly title: string;
	readonly scenarios: readonly string[];
	readonly added: ReadonlyMap<string, string>;
};

export type Gathered = {
	readonly contents: PageContents;
	/** The files whose text the page holds, and whether secrets were taken out of each. */
	readonly listed: ReadonlyArray<{readonly location: string; readonly isScrubbed: boolean}>;
	readonly warnings: readonly Notice[];
};

/** Every run that a scenario names, to its end, with every file that it could include. */
function runsOf(file: SourceFile, machine: Machine): Timeline[] {
	return inScenario(file, () => {
		const {setup, beats, challenge} = loadScenario(file, machine);
		const setups = [setup, ...beats.map(beat => beat.setup), challenge?.solution.setup ?? setup];
		// The run with no fault reads the most, and `allTasks` reads what only a failure includes.
		const distinct = [...new Map(setups.map(each => [each.sources, each])).values()];
		return distinct.map(each => {
			const run = openTimeline(each.isLogAlone ? each : {...each, faults: []});
			run.finish();
			run.project.allTasks();
			return run;
		});
	});
}

const isUnder = (folder: string, location: string) =>
	(location + path.sep).startsWith(path.join(folder, path.sep));

function commonFolder(locations: readonly string[], folder = path.dirname(locations[0]!)): string {
	const parent = path.dirname(folder);
	const holdsAll = locations.every(location => isUnder(folder, location));
	return holdsAll || folder === parent ? folder : commonFolder(locations, parent);
}

const outcomeOf = ({ending, steps}: Timeline) =>
	JSON.stringify([ending!.exitCode, steps.map(({task, hosts}) => [task.at.line, hosts.length])]);

/** Opens the page's own files, as the page will. */
function differences(contents: PageContents, expected: readonly Timeline[][]): Notice[] {
	const machine = machineOf(contents);
	return scenarioFilesOf(contents, machine).flatMap((file, index) => {
		const isSame = runsOf(file, machine).every(
			(run, place) => outcomeOf(run) === outcomeOf(expected[index]![place]!),
		);
		const message = `On the page, ${file.name} runs otherwise than here.`;
		const hint = 'A condition may depend on a secret, or a file be named by its full path.';
		return isSame ? [] : [{message, hint}];
	});
}

/** Finds the files that some scenarios need by running them, and takes the secrets out. */
export function gather({title, scenarios, added}: PageSource, real: Machine): Gathered {
	const {machine, texts, kinds} = notingFilesOf(real, added);
	const disk = new Disk({machine, folder: path.dirname(scenarios[0]!)});
	const files = scenarios.map(location => disk.read(location));
	const runs = files.map(file => runsOf(file, machine));
	if (files.length > 1) {
		routesThrough(catalogueOf(files), machine);
	}

	const root = commonFolder([...texts.keys()]);
	const onPage = (location: string) =>
		path.posix.join(pageRoot, ...path.relative(root, location).split(path.sep));
	const withoutRoot = (text: string) =>
		root === path.dirname(root) ? text : text.replaceAll(root + path.sep, `${pageRoot}/`);
	const scrub = scrubberFor(runs.flat().map(({project}) => project));
	const kept = [...texts]
		.sort(([a], [b]) => (a < b ? -1 : 1))
		.map(([location, saved]) => {
			const text = scenarios.includes(location) ? withoutRoot(plainText(saved)) : plainText(saved);
			const safe = scrub(text);
			return {location, text: safe, isScrubbed: safe !== text};
		});

	// What was only looked for is there with no text. A folder needs a file to be there at all.
	const holdsFile = (folder: string) => kept.some(({location}) => isUnder(folder, location));
	const empty = [...kinds]
		.filter(
			([location, kind]) => isUnder(root, location) && (kind === 'file' || !holdsFile(location)),
		)
		.map(([location, kind]) => onPage(kind === 'file' ? location : path.join(location, '.keep')))
		.sort();
	const contents: PageContents = {
		title,
		files: Object.fromEntries([
			...empty.map(location => [location, ''] as const),
			...kept.map(({location, text}) => [onPage(location), text] as const),
		]),
		scenarios: scenarios.map(location => onPage(location)),
		homeFolder: isUnder(root, real.homeFolder) ? onPage(real.homeFolder) : '/home',
	};
	try {
		const listed = kept.filter(({location}) => !added.has(location));
		return {contents, listed, warnings: differences(contents, runs)};
	} catch (error) {
		if (error instanceof InputError) {
			throw new InputError(`The page would not open. ${error.message}`, {
				hint: 'It holds only the files that the run reads, with their secrets taken out.',
			});
		}

		throw error;
	}
}
