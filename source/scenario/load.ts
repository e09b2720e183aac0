import type {Machine} from '../base/machine.js';
import {path} from '../base/platform.js';
import {noMarks, type Setup} from '../setup/setup.js';
import {InputError} from '../base/input-error.js';
import type {SourceFile} from '../base/position.js';
import {Disk} from '../project/files/cached-files.js';
import {readLog} from '../replay/log/log-reader.js';
import {replay} from '../replay/replay.js';
import {applyChanges} from './setup-changes.js';
import {Document, nameOf, placingErrorsAt} from './document.js';
import {asOneParagraph, readBeats, readExpectations, readScene} from './course/read-beats.js';
import type {Challenge, Scenario} from './scenario.js';
import type {ScenarioData} from './schema.js';
import {validate} from './validate.js';
import {filesToRepair} from './course/repair.js';

function folderOf(document: Document, written: ScenarioData['folder'], machine: Machine): string {
	const {path: file} = document.file;
	if (written === false) {
		// No such folder exists, so nothing on the disk can join the run.
		return `${file}.inline`;
	}

	const disk = new Disk({machine, folder: path.dirname(file)});
	const folder = path.resolve(path.dirname(disk.realPath(file)), written ?? '.');
	if (written !== undefined && disk.kindOf(folder) !== 'folder') {
		throw new InputError(`There is no folder ${folder}.`, {
			at: document.placeOf(['folder']),
			hint: 'It is counted from the folder of this file. Has either moved?',
		});
	}

	return folder;
}

function readChallenge(
	document: Document,
	setup: Setup,
	{
		goal,
		wins_when,
		repair,
		allow = {},
		hints = [],
		solution,
	}: NonNullable<ScenarioData['challenge']>,
): Challenge {
	if (!wins_when && !repair) {
		throw new InputError('A challenge needs "wins_when" or "repair".', {
			at: document.placeOfKey(['challenge']),
			hint: 'For example, "wins_when: {stranded: 2}" or "repair: [stranded]".',
		});
	}

	if (repair) {
		placingErrorsAt(document.placeOfKey(['challenge', 'repair']), () => filesToRepair(setup));
	}

	return {
		goal: asOneParagraph(goal),
		winsWhen: readExpectations(document, ['challenge', 'wins_when'], wins_when),
		repair,
		allow: {
			faults: allow.faults ?? [],
			mostFaults: allow.most_faults,
			settings: allow.settings ?? [],
		},
		hints: hints.map(hint => asOneParagraph(hint)),
		solution: {
			setup: applyChanges(setup, solution.change, document, ['challenge', 'solution', 'change']),
			text: asOneParagraph(solution.say),
		},
	};
}

/**
 * The setup that stands for a real run. With a playbook, it has the faults that retrace the log.
 */
function replayed(log: string, setup: Setup, document: Document): Setup {
	return placingErrorsAt(document.placeOf(['log']), () => {
		const disk = new Disk(setup.sources);
		const {name, text} = log.includes('\n')
			? {name: 'the log', text: log}
			: disk.read(disk.resolve(log));
		return replay(readLog(name, text), setup).setup;
	});
}

/**
 * Reads a scenario. It reads the files that it names only to replay a log. Throws an InputError
 * with the place of its first mistake.
 */
export function loadScenario(file: SourceFile, machine: Machine): Scenario {
	const document = new Document(file);
	const data = validate(document);
	const sources = {
		machine,
		folder: folderOf(document, data.folder, machine),
		playbooks: [],
		inventories: [],
		extraVars: [],
		sealedConfig: {},
	};
	const written = applyChanges(
		{
			sources,
			options: {},
			faults: [],
			answers: [],
			pairs: noMarks,
		},
		data,
		document,
		[],
	);
	const setup = data.log === undefined ? written : replayed(data.log, written, document);
	const name = nameOf(file.path);
	return {
		name,
		title: data.title ?? name,
		summary: data.summary,
		chapter: data.chapter,
		order: data.order,
		minutes: data.minutes,
		notes: data.notes && asOneParagraph(data.notes),
		file,
		setup,
		expect: readExpectations(document, ['expect'], data.expect),
		opening: readScene(document, ['open'], data.open),
		beats: readBeats(document, setup, data.beats ?? []),
		challenge: data.challenge && readChallenge(document, setup, data.challenge),
	};
}
