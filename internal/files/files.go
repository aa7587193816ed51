// Package files finds, reads and writes the user's files.
package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/options"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 256 << 20

// Plain words a system error as "path: what went wrong".
func Plain(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("%s: %w", diag.Printable(path), err)
}

// Read returns a file's content.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Plain(path, err)
	}
	defer file.Close()
	return ReadAll(path, file)
}

// ReadAll reads a stream, up to MaxSize.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err == nil && len(data) > MaxSize {
		err = fmt.Errorf("the file is larger than %d MB", MaxSize>>20)
	}
	if err != nil {
		return nil, Plain(name, err)
	}
	return data, nil
}

// Start returns enough of a file to tell whether modelc wrote it.
func Start(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Plain(path, err)
	}
	defer file.Close()
	return ReadAll(path, io.LimitReader(file, 128))
}

// IsEmitted reports whether a file has our header, be it a damaged one.
func IsEmitted(path string) (bool, error) {
	start, err := Start(path)
	if err != nil {
		return false, err
	}
	if options.IsBinary(start) {
		data, err := Read(path)
		if err != nil {
			return false, err
		}
		start = []byte(options.LastLine(data))
	}
	text, err := diag.Decode(path, start)
	if err != nil {
		return false, err
	}
	_, err = options.ParseHeader(text.Text)
	return !errors.Is(err, options.ErrNoHeader), nil
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Walk returns the wanted regular files under a folder, in sorted order. It skips hidden entries and symbolic links.
func Walk(folder string, wanted func(path string) (bool, error)) (found []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(relative string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, filepath.FromSlash(relative))
		switch {
		case err != nil:
			return Plain(path, err)
		case relative != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular():
			keep, err := wanted(path)
			if keep {
				found = append(found, path)
			}
			return err
		}
		return nil
	})
	return found, err
}

// Resolve returns the absolute path of a file with no symbolic link among its folders. The file need not exist.
func Resolve(path string) (string, error) {
	folder, name := filepath.Split(path)
	resolved, err := ResolveFolder(folder)
	return filepath.Join(resolved, name), err
}

// ResolveFolder returns the absolute path of a folder with no symbolic link in it.
func ResolveFolder(folder string) (string, error) {
	if !filepath.IsAbs(folder) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		folder = here + string(filepath.Separator) + folder // Join would remove a .. after a link
	}
	resolved, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return "", Plain(filepath.Clean(folder), err)
	}
	return resolved, nil
}

// Same reports whether two paths lead to one existing file.
func Same(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// A File is data that is to be written to a path.
type File struct {
	Path string
	Data []byte
}

// Write replaces a file in one step, so that it is never half written. A device or a pipe is written to.
func Write(path string, data []byte) error { return WriteAll(File{path, data}) }

// WriteAll is Write for files that belong together: it replaces none until it has the data of all on the disk.
func WriteAll(all ...File) error {
	commits := make([]func() error, len(all))
	for i, f := range all {
		temporary, commit, err := prepare(f.Path, f.Data)
		if temporary != "" {
			defer os.Remove(temporary)
		}
		if commits[i] = commit; err != nil {
			return Plain(f.Path, err)
		}
	}
	for i, commit := range commits {
		if err := commit(); err != nil {
			return Plain(all[i].Path, err)
		}
	}
	return nil
}

// IsSpecial reports whether a path leads to something other than a regular file, such as a pipe.
func IsSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

func prepare(path string, data []byte) (temporary string, commit func() error, err error) {
	if IsSpecial(path) {
		return "", func() error { return os.WriteFile(path, data, 0o666) }, nil
	}
	old, err := os.Stat(path)
	exists := err == nil
	if exists {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return "", nil, err
		}
	}
	folder, _ := filepath.Split(path)
	temporary = folder + ".modelc-" + rand.Text()
	if err = os.WriteFile(temporary, data, 0o666); err == nil && exists {
		err = os.Chmod(temporary, old.Mode().Perm())
	}
	return temporary, func() error { return os.Rename(temporary, path) }, err
}
