import {isDeepStrictEqual, path} from '../base/platform.js';
import {asTyped, shellWord, toArguments} from '../explain/command-line.js';
import {setupWithoutSecrets} from '../explain/masked-setup.js';
import type {Setup} from '../setup/setup.js';
import type {Timeline} from '../timeline/timeline.js';
import type {SourceFile} from '../base/position.js';
import {nameOf} from './document.js';
import {loadScenario} from './load.js';

/** Each flag with its value, quoted for the shell. */
function flagsOf(setup: Setup): string[] {
	const words = toArguments({...setup, sources: {...setup.sources, playbooks: []}});
	const starts = [...words.keys()].filter(index => words[index]!.startsWith('-'));
	return starts.map((start, index) => asTyped(words.slice(start, starts[index + 1])));
}

/**
 * The command that gives a run from a scenario and more flags. Flags only add, so there is none
 * once something was taken away.
 */
export function scenarioCommand(file: SourceFile, timeline: Timeline): string | undefined {
	const {sources} = timeline.setup;
	const {setup} = loadScenario(file, sources.machine);
	const own = flagsOf(setup);
	const given = new Set(flagsOf(timeline.setup));
	const hasSameFiles = isDeepStrictEqual(
		[sources.playbooks, sources.files, sources.sealedConfig],
		[setup.sources.playbooks, setup.sources.files, setup.sources.sealedConfig],
	);
	if (!hasSameFiles || !own.every(flag => given.has(flag))) {
		return undefined;
	}

	const word =
		path.dirname(file.path) === sources.machine.lessonsFolder
			? nameOf(file.path)
			: path.relative(sources.machine.workingFolder, file.path);
	return [
		'rollscope run',
		shellWord(word),
		...flagsOf(setupWithoutSecrets(timeline)).filter(flag => !own.includes(flag)),
	].join(' ');
}
