import {InputError} from '../base/input-error.js';

const reasons: Readonly<Record<string, string>> = {
	ENOSPC: 'the disk is full',
	EDQUOT: 'the disk quota is used up',
	EFBIG: 'it would be too large',
	ENOENT: 'its folder does not exist',
	ENOTDIR: 'its folder does not exist',
	EACCES: 'permission is denied',
	EPERM: 'permission is denied',
	EROFS: 'the file system is read-only',
	ENAMETOOLONG: 'its name is too long',
};

export const writeError = (name: string, {code = '', message}: NodeJS.ErrnoException): InputError =>
	new InputError(`${name} could not be written: ${reasons[code] ?? message}.`);
