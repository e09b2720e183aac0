import {isDeepStrictEqual, path} from '../../base/platform.js';
import {Disk} from '../files/cached-files.js';
import type {Project} from '../project.js';
import {readConfig} from './read-config.js';
import {SettingSources} from './setting-sources.js';
import {settingRules, type SettingKey} from './settings.js';

/**
 * What a scenario must say to get a project's settings on any machine: the file, if that is one of
 * the project, and each value that the file does not give.
 */
export function sealedConfigOf({sources, config}: Project): Record<string, string> {
	if (sources.sealedConfig) {
		return sources.sealedConfig;
	}

	const disk = new Disk(sources);
	const nameOf = (location: string) => disk.nameOf(location).replaceAll(path.sep, '/');
	const file = config.path === undefined ? undefined : nameOf(config.path);
	const isOwnFile =
		file !== undefined && file !== 'ansible.cfg' && !/^\.(?:\.\/|ansible)/.test(file);
	const sealedConfig: Record<string, string> = isOwnFile ? {file} : {};
	const sealed = readConfig(new SettingSources(disk, sealedConfig), disk, {
		...sources,
		sealedConfig,
	});
	const added = sources.rolesPath?.length ?? 0;
	for (const key of Object.keys(settingRules) as SettingKey[]) {
		const {names, type} = settingRules[key];
		const value = key === 'rolesPath' ? config.rolesPath.slice(added) : config[key];
		if (!isDeepStrictEqual(config[key], sealed[key])) {
			sealedConfig[names[0]!] = type.pathSeparator
				? (value as string[])
						.filter(location => disk.kindOf(location))
						.map(location => nameOf(location))
						.join(type.pathSeparator)
				: String(value);
		}
	}

	return sealedConfig;
}
