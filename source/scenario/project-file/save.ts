import {isMap, isScalar, isSeq, parseDocument, YAMLSeq, type Document, type Node} from 'yaml';
import {limits} from '../../base/limits.js';
import {isDeepStrictEqual, path} from '../../base/platform.js';
import {setupWithoutSecrets} from '../../explain/masked-setup.js';
import {Disk} from '../../project/files/cached-files.js';
import {plainText} from '../../project/files/file-text.js';
import {parseKeyValues} from '../../project/playbook/key-value.js';
import {isVariableName} from '../../project/playbook/nodes.js';
import {formatAnswer, parseValue} from '../../setup/answer-flags.js';
import {formatFloor} from '../../setup/floors.js';
import {bareSetup, type Setup} from '../../setup/setup.js';
import type {Timeline} from '../../timeline/timeline.js';
import {findProjectFile} from './find.js';
import {withProjectFile} from './load.js';
import {mover, withPathsMoved} from './paths.js';
import {projectFileVersion} from './schema.js';

const newFile =
	'# What this team has told rollscope about the project. Flags win over it.\n' +
	`rollscope: ${projectFileVersion}\n`;

/** With this schema every scalar stays the text that was written, so 2.20 never turns into 2.2. */
const parseVerbatim = (text: string): Document => parseDocument(text, {schema: 'failsafe'});

/** Text goes in quotes where it would otherwise be read back as something else. */
function nodeOf(value: unknown, document: Document): Node {
	const isPlain = typeof value === 'string' && parseValue(value) === value && !/^~?$/.test(value);
	return isPlain ? document.createNode(value) : parseVerbatim(JSON.stringify(value)).contents!;
}

/** The lists of a project file, by their path in it, each item as it is written there. */
function listsOf({sources, answers, pairs, minServing = []}: Setup) {
	const answerItems = answers
		.map(answer => formatAnswer(answer))
		.map(([flag, text]) => ({[flag.slice(2)]: text}));
	return new Map<string, readonly unknown[]>([
		['answers', answerItems],
		['pairs.drain', pairs.drain],
		['pairs.return', pairs.return],
		['pairs.not_pair', pairs.notPair],
		['options.roles_path', sources.rolesPath ?? []],
		['options.min_serving', minServing.map(floor => formatFloor(floor))],
	]);
}

/** The list at a path, made from a lone value or from nothing if need be. */
function listAt(document: Document, route: readonly string[]): YAMLSeq {
	const node = document.getIn(route, true);
	if (isSeq(node)) {
		return node;
	}

	const list = new YAMLSeq();
	if (isMap(node)) {
		// Only min_serving can be a mapping, whose entries mean GROUP=AMOUNT.
		list.items = Object.entries(node.toJSON() as Record<string, string>).map(([group, amount]) =>
			document.createNode(`${group}=${amount}`),
		);
	} else if (isScalar(node) && node.value !== 'null') {
		list.add(node);
	}

	document.setIn(route, list);
	return list;
}

const holds = (items: readonly unknown[], item: unknown) =>
	items.some(other => isDeepStrictEqual(other, item));

/** Adds what is new, and removes what the user has had in this session and has taken back. */
function updateLists(document: Document, now: Setup, given: Setup, earlier: readonly Setup[]) {
	const known = [given, ...earlier].map(setup => listsOf(setup));
	for (const [key, items] of listsOf(now)) {
		const route = key.split('.');
		const takenBack = known.flatMap(lists => lists.get(key)!).filter(item => !holds(items, item));
		const added = items.filter(item => !holds(known[0]!.get(key)!, item));
		if (added.length > 0 || (takenBack.length > 0 && document.hasIn(route))) {
			const list = listAt(document, route);
			const dataOf = (item: unknown) => (item as Node).toJS(document) as unknown;
			list.items = list.items.filter(item => !holds(takenBack, dataOf(item)));
			const present = list.items.map(item => dataOf(item));
			list.flow &&= list.items.length > 0;
			list.items.push(
				...added.filter(item => !holds(present, item)).map(item => document.createNode(item)),
			);
		}
	}
}

/** The variables of one `-e`, unless it names a file. */
function variablesIn(text: string): Array<[string, unknown]> | undefined {
	if (text.startsWith('{')) {
		return Object.entries(parseValue(text) as Record<string, unknown>);
	}

	const at = {file: {name: '-e', path: '', text}, line: 1, column: 1};
	return text.startsWith('@') ? undefined : [...parseKeyValues(text, {at})];
}

/** Gives what could not be added: a mapping of variables has no room for the name of a file. */
function addVariables(document: Document, texts: readonly string[]): string[] {
	const node = document.get('extra_vars', true);
	if (isMap(node)) {
		for (const [name, value] of texts.flatMap(text => variablesIn(text) ?? [])) {
			node.set(name, nodeOf(value, document));
		}

		return texts.filter(text => !variablesIn(text)).map(text => `-e ${text}`);
	}

	for (const text of texts) {
		const list = listAt(document, ['extra_vars']);
		if (!holds(list.toJSON(), text)) {
			list.add(nodeOf(text, document));
		}
	}

	return [];
}

function updateValues(document: Document, now: Setup, given: Setup) {
	const valuesOf = (setup: Setup) => ({
		facts: setup.sources.factCache ?? setup.options.facts,
		ansible_version: setup.options.ansibleVersion,
	});
	for (const [key, value] of Object.entries(valuesOf(now))) {
		if (value !== undefined && value !== valuesOf(given)[key as 'facts']) {
			document.setIn(['options', key], value);
		}
	}

	// An inventory on the command line is as often an exception as the rule, so it replaces none.
	if (!document.has('inventory') && !document.has('hosts')) {
		const {inventories, hostCount} = now.sources;
		if (inventories.length > 0) {
			document.set('inventory', inventories.length > 1 ? inventories : inventories[0]);
		} else if (hostCount !== undefined) {
			document.set('hosts', String(hostCount));
		}
	}

	if (now.services && !document.has('services')) {
		document.set('services', now.services);
	}
}

/** The text with the indentation, the line ends and the byte order mark that the file had. */
function textOf(document: Document, saved: string): string {
	const text = document.toString({
		lineWidth: 0,
		flowCollectionPadding: /[[{] \S/.test(saved),
		indentSeq: !/^\w+:.*\r?\n- /m.test(saved),
		indent: /^( +)\w/m.exec(saved.replaceAll(/^ *- .*(?:\r?\n +.*)*/gm, ''))?.[1]!.length ?? 2,
	});
	const mark = saved.startsWith('\uFEFF') ? '\uFEFF' : '';
	return mark + (saved.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
}

/** One `-e` without the variables that masking changes. */
function safePartOf(text: string, masked: string): string[] {
	if (text === masked) {
		return [text];
	}

	const safe = (variablesIn(text) ?? []).filter(
		entry => isVariableName(entry[0]) && holds(variablesIn(masked) ?? [], entry),
	);
	return safe.length > 0 ? [JSON.stringify(Object.fromEntries(safe))] : [];
}

/** The setup without each answer and variable that holds a secret, but for those of the file. */
function withoutNewSecrets(timeline: Timeline, given: Setup): Setup {
	const {setup} = timeline;
	const masked = setupWithoutSecrets(timeline);
	const extraVars = setup.sources.extraVars.flatMap((text, index) =>
		given.sources.extraVars.includes(text)
			? text
			: safePartOf(text, masked.sources.extraVars[index]!),
	);
	const answers = setup.answers.filter(each => holds([...masked.answers, ...given.answers], each));
	return {...setup, answers, sources: {...setup.sources, extraVars}};
}

/**
 * The project file with a run's answers added, and all else in it kept. `earlier` are the setups
 * that led to this one. `leftOut` names what was not saved. A file that has been broken since it
 * was read is an InputError.
 */
export function projectFileText(timeline: Timeline, earlier: readonly Setup[]) {
	const {setup} = timeline;
	const {disk, root, location, exists} = findProjectFile(setup.sources);
	const name = disk.nameOf(location);
	const bare = bareSetup(setup.sources);
	const check = (text: string) => withProjectFile(bare, {name, path: location, text}, root);
	check(exists ? disk.read(location).text : newFile);
	const saved = exists ? disk.machine.fileSystem.read(location, limits.fileBytes)! : newFile;

	const own = new Disk({...setup.sources, folder: path.dirname(location), files: {}});
	const isFile = (each: string) => disk.kindOf(disk.resolve(each)) === 'file';
	const asWritten = (each: Setup) => withPathsMoved(each, mover(disk, own), isFile);
	const fromFile = setup.projectFile?.given ?? bare;
	const safe = withoutNewSecrets(timeline, fromFile);
	const [now, given] = [asWritten(safe), asWritten(fromFile)];
	const document = parseVerbatim(plainText(saved));
	updateValues(document, now, given);
	const variables = now.sources.extraVars.filter(text => !given.sources.extraVars.includes(text));
	const unfit = addVariables(document, variables);
	updateLists(
		document,
		now,
		given,
		earlier.map(each => asWritten(each)),
	);

	const text = textOf(document, saved);
	check(plainText(text));
	const valuesOf = ({answers, sources}: Setup) => [answers, sources.extraVars];
	const hasSecrets = !isDeepStrictEqual(valuesOf(safe), valuesOf(setup));
	const leftOut = [...(hasSecrets ? ['secret values'] : []), ...unfit];
	return {location, name, text, leftOut};
}
