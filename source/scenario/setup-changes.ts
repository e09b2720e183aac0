import {pathSeparatorOf} from '../project/config/settings.js';
import {parseAnswer, type AnswerFlag} from '../setup/answer-flags.js';
import {parseFault, splitHost} from '../setup/fault-flags.js';
import {factCacheNamed, parseClock, parseVersion, profileNamed} from '../setup/option-values.js';
import type {Setup} from '../setup/setup.js';
import {InputError} from '../base/input-error.js';
import type {Fault, RunOptions} from '../engine/index.js';
import {Disk} from '../project/files/cached-files.js';
import type {ProjectSources} from '../project/project.js';
import {placingErrorsAt, type Document, type Path} from './document.js';
import {replaceLines} from './line-edits.js';
import type {ChangesData} from './schema.js';
import {changeServices} from './service-changes.js';

/** Some changes, and where they are written. */
type Source = {readonly data: ChangesData; readonly document: Document; readonly route: Path};

/**
 * What a file that is written inline is called. An inventory with no extension may be INI or YAML.
 */
const inlineNames = {playbook: 'site.yml', inventory: 'hosts'} as const;

const isInline = (value: unknown): value is string =>
	typeof value === 'string' && value.includes('\n');
export const asList = (value: string | readonly string[] = []): readonly string[] =>
	typeof value === 'string' ? [value] : value;

const within = <Result>({document, route}: Omit<Source, 'data'>, inner: Path, work: () => Result) =>
	placingErrorsAt(document.placeOf([...route, ...inner]), work);

function withEdits(sources: ProjectSources, source: Source): ProjectSources {
	const files = {...sources.files};
	for (const [index, edit] of (source.data.edit ?? []).entries()) {
		const disk = new Disk({...sources, files});
		const name = edit.file ?? sources.playbooks[0]!;
		const {text} = within(source, ['edit', index, 'file'], () => disk.read(disk.resolve(name)));
		files[name] = within(source, ['edit', index, 'replace'], () =>
			replaceLines(name, text, edit.replace, edit.with),
		);
	}

	return Object.keys(files).length > 0 ? {...sources, files} : sources;
}

function changeSources(sources: ProjectSources, source: Source): ProjectSources {
	const {playbook, inventory, hosts, files, edit, extra_vars: variables} = source.data;
	if ([playbook, inventory, hosts, files, edit, variables].every(value => value === undefined)) {
		return sources;
	}

	if (inventory !== undefined && hosts !== undefined) {
		const at = source.document.placeOfKey([...source.route, 'hosts']);
		throw new InputError('"hosts" stands in for an inventory, so it cannot go with one.', {
			at,
			hint: 'To run on some of its hosts, use "limit" under "options".',
		});
	}

	const inline = [
		[inlineNames.playbook, playbook],
		[inlineNames.inventory, inventory],
	].filter((entry): entry is [string, string] => isInline(entry[1]));
	const given = {...sources.files, ...files, ...Object.fromEntries(inline)};
	return withEdits(
		{
			...sources,
			...(playbook !== undefined && {
				playbooks: isInline(playbook) ? [inlineNames.playbook] : asList(playbook),
			}),
			...((inventory ?? hosts) !== undefined && {
				inventories: isInline(inventory) ? [inlineNames.inventory] : asList(inventory),
				hostCount: hosts,
			}),
			...(variables && {
				extraVars: Array.isArray(variables) ? variables : [JSON.stringify(variables)],
			}),
			...(Object.keys(given).length > 0 && {files: given}),
		},
		source,
	);
}

/** Where settings, roles and facts are found. */
function changeLookup(sources: ProjectSources, source: Source): ProjectSources {
	const {config, options: {facts, roles_path: rolesPath} = {}} = source.data;
	const factCache = within(source, ['options', 'facts'], () => factCacheNamed(facts, sources));
	if ((config ?? factCache ?? rolesPath) === undefined) {
		return sources;
	}

	const texts = Object.entries(config ?? {}).map(
		([name, value]) => [name, [value].flat().join(pathSeparatorOf(name) ?? ',')] as const,
	);
	return {
		...sources,
		...(config && {sealedConfig: {...sources.sealedConfig, ...Object.fromEntries(texts)}}),
		...(factCache && {factCache}),
		...(rolesPath && {rolesPath: asList(rolesPath)}),
	};
}

/** Unquoted, 2.20 is the number 2.2 to YAML, so the version is taken from the file's own text. */
function versionAsWritten({data, document, route}: Source): string | undefined {
	const version = data.options?.ansible_version;
	const node = document.nodeAt([...route, 'options', 'ansible_version']);
	return typeof version === 'number' && node
		? document.file.text.slice(node.start, node.end).trim()
		: version?.toString();
}

function changeOptions(base: RunOptions, source: Source): RunOptions {
	const {options, set, clock} = source.data;
	if ((options ?? set ?? clock) === undefined) {
		return base;
	}

	const tags = (value?: string | string[] | null) =>
		value &&
		asList(value)
			.flatMap(list => list.split(','))
			.map(tag => tag.trim());
	const given: {[Key in keyof RunOptions]: RunOptions[Key] | null | ''} = {
		limit: options?.limit,
		tags: tags(options?.tags),
		skipTags: tags(options?.skip_tags),
		startAtTask: options?.start_at_task,
		connection: options?.connection,
		forks: options?.forks,
		forceHandlers: options?.force_handlers,
		check: options?.check,
		facts: profileNamed(options?.facts),
		ansibleVersion: within(source, ['options', 'ansible_version'], () =>
			parseVersion(versionAsWritten(source)),
		),
		clock: within(source, ['clock'], () => parseClock(clock)),
		set: set && {...base.set, ...set},
	};
	const merged = {
		...base,
		...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
	};
	return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null));
}

function readFlags<Flag extends string, Result>(
	items: ReadonlyArray<Partial<Record<Flag, string>>>,
	place: Omit<Source, 'data'>,
	parse: (flag: Flag, text: string) => Result,
): Result[] {
	return items.flatMap((item, index) =>
		(Object.entries(item) as Array<[Flag, string]>).map(([flag, text]) =>
			within(place, [index, flag], () => parse(flag, text)),
		),
	);
}

export const readFaults = (
	items: ChangesData['faults'],
	document: Document,
	route: Path,
): Fault[] => readFlags<Fault['kind'], Fault>(items ?? [], {document, route}, parseFault);

const durationFaults = (durations: ChangesData['durations'] = {}) =>
	Object.entries(durations).map(([key, seconds]): Fault => {
		const {host, rest} = splitHost(key);
		return {
			kind: 'slow',
			seconds,
			...(rest === undefined ? {host: 'all', task: key} : {host: host || 'all', task: rest}),
		};
	});

/** Durations are `slow` faults. Each of the two keys replaces only its own kind. */
function changeFaults(faults: readonly Fault[], {data, document, route}: Source): readonly Fault[] {
	if (!data.faults && !data.durations) {
		return faults;
	}

	const kept = faults.filter(({kind}) => (kind === 'slow' ? !data.durations : !data.faults));
	return [
		...kept,
		...durationFaults(data.durations),
		...readFaults(data.faults, document, [...route, 'faults']),
	];
}

/**
 * `files`, `options` and `set` add to a setup. Every other key replaces what it had. Parts that do
 * not change stay the same objects.
 */
export function applyChanges(
	setup: Setup,
	data: ChangesData,
	document: Document,
	route: Path,
): Setup {
	const source = {data, document, route};
	const {answers, pairs} = data;
	return {
		...setup,
		...changeServices(setup, data, (inner, work) => within(source, inner, work)),
		sources: changeLookup(changeSources(setup.sources, source), source),
		options: changeOptions(setup.options, source),
		faults: changeFaults(setup.faults, source),
		answers: answers
			? readFlags(answers, {document, route: [...route, 'answers']}, (flag: AnswerFlag, text) =>
					parseAnswer(flag, text),
				)
			: setup.answers,
		pairs: pairs
			? {drain: asList(pairs.drain), return: asList(pairs.return), notPair: asList(pairs.not_pair)}
			: setup.pairs,
		rules: data.rules ?? setup.rules,
	};
}
