//! Private files by way of an access control list. A new file would otherwise inherit its folder's list, and the
//! standard library cannot give it another.
#![allow(unsafe_code)]

use std::{
    ffi::{OsStr, c_void},
    fs::{self, File},
    io,
    os::windows::{ffi::OsStrExt, io::FromRawHandle},
    path::Path,
    ptr, slice,
};

use windows_sys::Win32::{
    Foundation::{GENERIC_READ, GENERIC_WRITE, HANDLE, INVALID_HANDLE_VALUE, LocalFree},
    Security::{
        Authorization::{
            ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW,
            SDDL_REVISION_1,
        },
        GetTokenInformation, SECURITY_ATTRIBUTES, TOKEN_USER, TokenUser,
    },
    Storage::FileSystem::{
        CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_SHARE_DELETE, FILE_SHARE_READ,
        FILE_SHARE_WRITE,
    },
};

/// What `GetCurrentProcessToken` returns. That function is inline in Windows' headers, so no DLL has it.
const PROCESS_TOKEN: HANDLE = ptr::without_provenance_mut(-4_isize as usize);

/// Makes a folder and those that lead to it, unless they exist.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

/// Makes a file that must not exist yet, and opens it for reading and writing.
pub fn create(path: &Path) -> io::Result<File> {
    // The list is protected from inheritance (P), and allows (A) full access (FA) to one user.
    let rules = wide(format!("D:P(A;;FA;;;{})", current_user()?));
    let mut descriptor = LocalMemory(ptr::null_mut());
    // SAFETY: the text ends with a zero, and the size may be null.
    check(unsafe {
        ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rules.as_ptr(),
            SDDL_REVISION_1,
            &raw mut descriptor.0,
            ptr::null_mut(),
        )
    })?;
    let attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor.0,
        bInheritHandle: 0,
    };

    let path = wide(path);
    // SAFETY: the path ends with a zero, and the descriptor outlives the call.
    let handle = unsafe {
        CreateFileW(
            path.as_ptr(),
            GENERIC_READ | GENERIC_WRITE,
            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
            &raw const attributes,
            CREATE_NEW,
            FILE_ATTRIBUTE_NORMAL,
            ptr::null_mut(),
        )
    };
    if handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is of an open file, and nothing else owns it.
    Ok(unsafe { File::from_raw_handle(handle) })
}

/// Returns the security identifier of the user who runs this process, such as `S-1-5-21-1-2-3-1000`.
fn current_user() -> io::Result<String> {
    // This has the alignment of a `TOKEN_USER`, and room for the longest identifier after it.
    let mut buffer = [0_u64; 32];
    let mut length = 0;
    let mut text = LocalMemory(ptr::null_mut());
    // SAFETY: Windows fills the buffer with a `TOKEN_USER`, and makes a text that ends with a zero.
    unsafe {
        let capacity = size_of_val(&buffer) as u32;
        check(GetTokenInformation(
            PROCESS_TOKEN,
            TokenUser,
            buffer.as_mut_ptr().cast(),
            capacity,
            &raw mut length,
        ))?;
        let user = &*buffer.as_ptr().cast::<TOKEN_USER>();
        check(ConvertSidToStringSidW(user.User.Sid, (&raw mut text.0).cast()))?;

        let start = text.0.cast::<u16>();
        let count = (0..).take_while(|index| *start.add(*index) != 0).count();
        Ok(String::from_utf16_lossy(slice::from_raw_parts(start, count)))
    }
}

/// Memory that Windows has allocated for its caller to free.
struct LocalMemory(*mut c_void);

impl Drop for LocalMemory {
    fn drop(&mut self) {
        // SAFETY: the pointer is null, or is one that Windows gave for this.
        unsafe { LocalFree(self.0) };
    }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
